package firewall

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"github.com/google/nftables/xt"
	"golang.org/x/sys/unix"
)

var familyNames = map[nftables.TableFamily]string{
	nftables.TableFamilyIPv4: "ip", nftables.TableFamilyIPv6: "ip6", nftables.TableFamilyINet: "inet",
}

var operators = map[expr.CmpOp]string{
	expr.CmpOpNeq: "!= ", expr.CmpOpLt: "< ", expr.CmpOpLte: "<= ", expr.CmpOpGt: "> ", expr.CmpOpGte: ">= ",
}

// field is a part of a packet that a rule looks at.
type field struct {
	name string
	// spell is nil for a field whose values are left out: they could be anything, a password too.
	spell func(data, mask []byte) string
	mask  []byte
}

func (f field) with(data []byte) string {
	if f.spell == nil {
		return "..."
	}
	return f.spell(data, f.mask)
}

// describeRule words a rule much as nft does. It names only addresses, ports, interfaces and states, so
// that no comment, text for a log or pattern of a payload gets into a report.
func (w *walk) describeRule(rule *nftables.Rule, verdict expr.Verdict) string {
	var words []string
	var loaded field
	for _, e := range rule.Exprs {
		switch e := e.(type) {
		case *expr.Meta:
			loaded = metaFields[e.Key]
		case *expr.Payload:
			loaded = payloadField(e, w.packet.ipv4)
		case *expr.Ct:
			loaded = field{name: "ct"}
			if e.Key == expr.CtKeySTATE {
				loaded = field{name: "ct state", spell: spellStates}
			}
		case *expr.Bitwise:
			loaded.mask = e.Mask
		case *expr.Cmp:
			op := operators[e.Op]
			if loaded.name == "ct state" && loaded.mask != nil { // "any of these" is stored as "not none of them"
				op = operators[e.Op^expr.CmpOpNeq]
			}
			words, loaded = append(words, loaded.name, op+loaded.with(e.Data)), field{}
		case *expr.Range:
			limits := operators[e.Op] + loaded.with(e.FromData) + "-" + loaded.with(e.ToData)
			words, loaded = append(words, loaded.name, limits), field{}
		case *expr.Lookup:
			words, loaded = append(words, loaded.name, describeLookup(e)), field{}
		case *expr.Match:
			words = append(words, describeMatch(e))
		case *expr.Limit:
			words = append(words, "limit")
		}
	}
	words = append(words, describeVerdict(rule, verdict))
	text := strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
	if w.isLegacy() {
		return fmt.Sprintf("%s (rule %d)", text, rule.Handle)
	}
	return fmt.Sprintf("%s (handle %d)", text, rule.Handle)
}

var metaFields = map[expr.MetaKey]field{
	expr.MetaKeyL4PROTO: {name: "meta l4proto", spell: spellProtocol},
	expr.MetaKeyNFPROTO: {name: "meta nfproto", spell: spellNumber},
	expr.MetaKeyIIFNAME: {name: "iifname", spell: spellName},
	expr.MetaKeyOIFNAME: {name: "oifname", spell: spellName},
	expr.MetaKeyIIF:     {name: "iif", spell: spellNumber},
	expr.MetaKeyOIF:     {name: "oif", spell: spellNumber},
	expr.MetaKeyMARK:    {name: "meta mark"},
	expr.MetaKeyLEN:     {name: "meta length"},
	expr.MetaKeySKUID:   {name: "meta skuid"},
}

func payloadField(load *expr.Payload, ipv4 bool) field {
	address := func(name string, length int) field {
		return field{name: name, spell: func(data, mask []byte) string { return spellPrefix(data, mask, length) }}
	}
	var byOffset map[uint32]field
	switch {
	case load.Base == expr.PayloadBaseTransportHeader && load.Offset+load.Len <= 4:
		byOffset = map[uint32]field{0: {name: "sport", spell: spellPorts}, 2: {name: "dport", spell: spellPorts}}
	case load.Base != expr.PayloadBaseNetworkHeader:
	case ipv4:
		byOffset = map[uint32]field{
			9: {name: "ip protocol", spell: spellProtocol}, 12: address("ip saddr", 4), 16: address("ip daddr", 4),
		}
	default:
		byOffset = map[uint32]field{
			6: {name: "ip6 nexthdr", spell: spellProtocol}, 8: address("ip6 saddr", 16), 24: address("ip6 daddr", 16),
		}
	}
	if known, found := byOffset[load.Offset]; found {
		return known
	}
	return field{name: "payload"}
}

func spellName(data, _ []byte) string {
	if !slices.Contains(data, 0) {
		return string(data) + "*"
	}
	return unix.ByteSliceToString(data)
}

func spellNumber(data, _ []byte) string {
	switch len(data) {
	case 1:
		return fmt.Sprint(data[0])
	case 4:
		return fmt.Sprint(binary.NativeEndian.Uint32(data))
	}
	return "..."
}

func spellProtocol(data, mask []byte) string {
	number := spellNumber(data, mask)
	if name, known := map[string]string{"6": "tcp", "17": "udp"}[number]; known {
		return name
	}
	return number
}

func spellPorts(data, _ []byte) string {
	var numbers []string
	for ; len(data) >= 2; data = data[2:] {
		numbers = append(numbers, fmt.Sprint(binary.BigEndian.Uint16(data)))
	}
	return strings.Join(numbers, " dport ")
}

// spellPrefix takes a network as a mask, or as the first bytes of an address.
func spellPrefix(data, mask []byte, addressLength int) string {
	padded := make([]byte, addressLength)
	length := 8 * copy(padded, data)
	if mask != nil {
		length = 0
		for _, b := range mask {
			length += bits.OnesCount8(b)
		}
	}
	address, _ := netip.AddrFromSlice(padded)
	if length == address.BitLen() {
		return address.String()
	}
	return address.String() + "/" + strconv.Itoa(length)
}

func spellStates(data, mask []byte) string {
	if mask != nil {
		data = mask
	}
	if len(data) != 4 {
		return "..."
	}
	return stateNames(binary.NativeEndian.Uint32(data))
}

func stateNames(states uint32) string {
	var names []string
	for bit, name := range []string{"invalid", "established", "related", "new"} {
		if states&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	if states>>4 != 0 {
		names = append(names, "...")
	}
	return strings.Join(names, ",")
}

func describeLookup(e *expr.Lookup) string {
	set := "@" + e.SetName
	if strings.HasPrefix(e.SetName, "__") { // one that was written into the rule
		set = "{ ... }"
	}
	if e.Invert {
		return "!= " + set
	}
	return set
}

func describeMatch(e *expr.Match) string {
	switch info := e.Info.(type) {
	case *xt.Comment:
		return ""
	case *xt.Udp:
		return describePorts(info.SrcPorts, info.DstPorts, uint8(info.InvFlags))
	case *xt.Tcp:
		return describePorts(info.SrcPorts, info.DstPorts, uint8(info.InvFlags))
	case *xt.ConntrackMtinfo3:
		if info.InvertFlags == 0 && info.StateMask != 0 {
			return "ct state " + stateNames(uint32(info.StateMask))
		}
	}
	if list, ok := multiportOf(e); ok && !list.Inverted {
		var spelt []string
		for _, limits := range list.ranges() {
			spelt = append(spelt, limits.String())
		}
		return "multiport " + strings.Join(spelt, ",")
	}
	return "match " + e.Name
}

// describePorts takes the flags that invert the source and the destination, which TCP and UDP share.
func describePorts(source, destination ports, inverted uint8) string {
	var words []string
	for i, limits := range []ports{source, destination} {
		if limits == (ports{0, 0xffff}) {
			continue
		}
		words = append(words, []string{"sport", "dport"}[i])
		if inverted&(1<<i) != 0 {
			words = append(words, "!=")
		}
		words = append(words, limits.String())
	}
	return strings.Join(words, " ")
}

func (p ports) String() string {
	if p[0] == p[1] {
		return fmt.Sprint(p[0])
	}
	return fmt.Sprintf("%d-%d", p[0], p[1])
}

func describeVerdict(rule *nftables.Rule, verdict expr.Verdict) string {
	switch last := rule.Exprs[len(rule.Exprs)-1].(type) {
	case *expr.Reject:
		return "reject"
	case *expr.Target:
		return last.Name
	}
	switch verdict.Kind {
	case expr.VerdictAccept:
		return "accept"
	case expr.VerdictDrop:
		return "drop"
	case expr.VerdictReturn:
		return "return"
	case expr.VerdictJump:
		return "jump " + verdict.Chain
	case expr.VerdictGoto:
		return "goto " + verdict.Chain
	}
	return "..."
}
