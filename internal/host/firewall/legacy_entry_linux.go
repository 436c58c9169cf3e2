package firewall

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"github.com/google/nftables/xt"
	"golang.org/x/sys/unix"
)

// ipVersion has what differs between struct ipt_entry and struct ip6t_entry. Both start with two addresses,
// their masks, two interfaces, their masks and a protocol.
type ipVersion struct {
	family        nftables.TableFamily
	domain, level int
	tableList     string

	addressLength int
	// These are offsets in an entry. The flags that invert follow the flags, and the entry's length its target's
	// offset.
	flagsAt, targetOffsetAt, matchesAt int
	gotoFlag, fragmentFlag             byte
	// sourceAt is the offset in a packet of its source address, which the destination follows.
	sourceAt int
}

var (
	legacyIPv4 = ipVersion{
		family: nftables.TableFamilyIPv4, domain: unix.AF_INET, level: unix.SOL_IP,
		tableList:     "/proc/self/net/ip_tables_names",
		addressLength: 4, flagsAt: 82, targetOffsetAt: 88, matchesAt: 112, gotoFlag: 2, fragmentFlag: 1, sourceAt: 12,
	}
	legacyIPv6 = ipVersion{
		family: nftables.TableFamilyIPv6, domain: unix.AF_INET6, level: unix.SOL_IPV6,
		tableList:     "/proc/self/net/ip6_tables_names",
		addressLength: 16, flagsAt: 131, targetOffsetAt: 140, matchesAt: 168, gotoFlag: 4, sourceAt: 8,
	}
)

var errMalformed = errors.New("a table of iptables-legacy is malformed")

// entry is a rule, a policy or the head of a user's chain.
type entry struct {
	offset  uint32
	header  []byte
	matches []extension
	target  extension
}

// extension is struct xt_entry_match or struct xt_entry_target.
type extension struct {
	name     string
	revision uint32
	data     []byte
}

func (v *ipVersion) split(table []byte) (entries []entry, err error) {
	for offset := 0; offset < len(table); {
		rest := table[offset:]
		if len(rest) < v.matchesAt {
			return nil, errMalformed
		}
		length := int(binary.NativeEndian.Uint16(rest[v.targetOffsetAt+2:]))
		if length <= v.matchesAt || length > len(rest) {
			return nil, errMalformed
		}
		extensions, err := splitExtensions(rest[v.matchesAt:length])
		if err != nil {
			return nil, err
		}
		last := len(extensions) - 1
		entries = append(entries, entry{uint32(offset), rest[:v.matchesAt], extensions[:last], extensions[last]})
		offset += length
	}
	return entries, nil
}

func splitExtensions(data []byte) (all []extension, err error) {
	const header = 32
	for len(data) > 0 {
		if len(data) < header {
			return nil, errMalformed
		}
		length := int(binary.NativeEndian.Uint16(data))
		if length < header || length > len(data) {
			return nil, errMalformed
		}
		all = append(all,
			extension{unix.ByteSliceToString(data[2 : header-1]), uint32(data[header-1]), data[header:length]})
		data = data[length:]
	}
	return all, nil
}

// add takes over a table as the kernel gives it: one list of entries, in which a jump names an offset.
func (l *legacyRules) add(v *ipVersion, name string, info tableInfo, data []byte) error {
	entries, err := v.split(data)
	if err != nil {
		return err
	}
	table := &nftables.Table{Name: name, Family: v.family}
	l.tables = append(l.tables, table)

	chainAt, policyAt := map[uint32]string{}, map[uint32]*nftables.Chain{}
	priority := map[string]nftables.ChainPriority{"raw": -300, "mangle": -150, "security": 50}[name]
	for hook, chainName := range []string{"PREROUTING", "INPUT", "FORWARD", "OUTPUT", "POSTROUTING"} {
		if info.Hooks&(1<<hook) != 0 {
			chain := &nftables.Chain{
				Name: chainName, Table: table, Hooknum: new(nftables.ChainHook(hook)), Priority: &priority,
			}
			chainAt[info.First[hook]], policyAt[info.Policy[hook]] = chainName, chain
			l.chains = append(l.chains, chain)
		}
	}
	const chainHead = "ERROR"
	for i := 1; i < len(entries); i++ {
		if head := entries[i-1].target; head.name == chainHead {
			chainAt[entries[i].offset] = unix.ByteSliceToString(head.data)
		}
	}

	if l.rules == nil {
		l.rules = map[chainOfTable][]*nftables.Rule{}
	}
	current := chainOfTable{table: table}
	for i, e := range entries {
		if chain, starts := chainAt[e.offset]; starts {
			current.chain = chain
		}
		verdict := v.verdictOf(e, chainAt)
		switch chain := policyAt[e.offset]; {
		case chain != nil:
			if policy, ok := verdict.(*expr.Verdict); ok && policy.Kind == expr.VerdictDrop {
				chain.Policy = new(nftables.ChainPolicyDrop)
			}
		case e.target.name == chainHead, i+1 < len(entries) && entries[i+1].target.name == chainHead:
			// A user's chain has a head, and a return at its end.
		default:
			rule := &nftables.Rule{Handle: uint64(len(l.rules[current]) + 1), Exprs: append(v.conditions(e), verdict)}
			l.rules[current] = append(l.rules[current], rule)
		}
	}
	return nil
}

func (v *ipVersion) verdictOf(e entry, chainAt map[uint32]string) expr.Any {
	if e.target.name != "" || len(e.target.data) < 4 {
		return &expr.Target{Name: e.target.name}
	}
	const drop, accept, back = -1, -2, -5
	code := int32(binary.NativeEndian.Uint32(e.target.data))
	chain, jumps := chainAt[uint32(code)]
	switch {
	case code == drop:
		return &expr.Verdict{Kind: expr.VerdictDrop}
	case code == accept:
		return &expr.Verdict{Kind: expr.VerdictAccept}
	case code == back:
		return &expr.Verdict{Kind: expr.VerdictReturn}
	case code < 0:
		return new(unknownVerdict)
	case !jumps: // A rule with no target leads to the next one.
		return new(noVerdict)
	case e.header[v.flagsAt]&v.gotoFlag != 0:
		return &expr.Verdict{Kind: expr.VerdictGoto, Chain: chain}
	}
	return &expr.Verdict{Kind: expr.VerdictJump, Chain: chain}
}

func (v *ipVersion) conditions(e entry) (all []expr.Any) {
	const invertIn, invertOut, invertSource, invertDestination, invertProtocol = 0x01, 0x02, 0x08, 0x10, 0x40
	equal := func(inverter byte, data []byte) expr.Any {
		if e.header[v.flagsAt+1]&inverter != 0 {
			return &expr.Cmp{Register: 1, Op: expr.CmpOpNeq, Data: data}
		}
		return &expr.Cmp{Register: 1, Op: expr.CmpOpEq, Data: data}
	}
	n := v.addressLength
	for i, inverter := range []byte{invertSource, invertDestination} {
		address, mask := e.header[i*n:][:n], e.header[(2+i)*n:][:n]
		if slices.Max(mask) != 0 {
			all = append(all,
				&expr.Payload{
					DestRegister: 1, Base: expr.PayloadBaseNetworkHeader, Offset: uint32(v.sourceAt + i*n),
					Len: uint32(n),
				},
				&expr.Bitwise{SourceRegister: 1, DestRegister: 1, Mask: mask, Xor: make([]byte, n)},
				equal(inverter, address))
		}
	}
	names := e.header[4*n:]
	for i, inverter := range []byte{invertIn, invertOut} {
		name, mask := names[i*unix.IFNAMSIZ:], names[(2+i)*unix.IFNAMSIZ:][:unix.IFNAMSIZ]
		if length := bytes.Count(mask, []byte{0xff}); length > 0 {
			key := []expr.MetaKey{expr.MetaKeyIIFNAME, expr.MetaKeyOIFNAME}[i]
			all = append(all, &expr.Meta{Key: key, Register: 1}, equal(inverter, name[:length]))
		}
	}
	if protocol := binary.NativeEndian.Uint16(names[4*unix.IFNAMSIZ:]); protocol != 0 {
		all = append(all, &expr.Meta{Key: expr.MetaKeyL4PROTO, Register: 1},
			equal(invertProtocol, []byte{byte(protocol)}))
	}
	if e.header[v.flagsAt]&v.fragmentFlag != 0 {
		all = append(all, &expr.Match{Name: "fragment"})
	}
	for _, m := range e.matches {
		info, _ := xt.Unmarshal(m.name, xt.TableFamily(v.family), m.revision, m.data) // Without it the rule may match.
		all = append(all, &expr.Match{Name: m.name, Rev: m.revision, Info: info})
	}
	return all
}
