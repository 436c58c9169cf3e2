package firewall

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"testing"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"github.com/google/nftables/xt"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

type rule = []expr.Any

// table has the base chain "in", the chain "sub", and a set of the ports from 4000 to 4999.
type table struct {
	policy  nftables.ChainPolicy
	in, sub []rule
	flags   uint32
}

func (f table) ListTables() ([]*nftables.Table, error) {
	return []*nftables.Table{{Name: "fw", Family: nftables.TableFamilyINet, Flags: f.flags}}, nil
}

func (f table) ListChains() ([]*nftables.Chain, error) {
	tables, err := f.ListTables()
	return []*nftables.Chain{{Name: "sub", Table: tables[0]}, {
		Name: "in", Table: tables[0], Hooknum: nftables.ChainHookInput, Priority: nftables.ChainPriorityFilter, Policy: &f.policy,
	}}, err
}

func (f table) GetRules(_ *nftables.Table, chain *nftables.Chain) ([]*nftables.Rule, error) {
	list, ok := map[string][]rule{"in": f.in, "sub": f.sub}[chain.Name]
	if !ok {
		return nil, errors.New("no such chain")
	}
	var rules []*nftables.Rule
	for _, exprs := range list {
		rules = append(rules, &nftables.Rule{Exprs: exprs})
	}
	return rules, nil
}

func (table) GetSetByName(*nftables.Table, string) (*nftables.Set, error) {
	return &nftables.Set{Interval: true}, nil
}

func (table) GetSetElements(*nftables.Set) ([]nftables.SetElement, error) {
	return []nftables.SetElement{
		{Key: portBytes(5000), IntervalEnd: true}, {Key: portBytes(4000)}, {Key: []byte{0, 0}, IntervalEnd: true},
	}, nil
}

func followed(rules ruleset, test facts.FirewallTest) facts.FirewallTest {
	test.Outcome = facts.FirewallPasses
	follow(rules, &test)
	return test
}

// The rules are laid out as "nft --debug=netlink" prints them.
func TestOnlyASureDropIsOne(t *testing.T) {
	accept, drop := &expr.Verdict{Kind: expr.VerdictAccept}, &expr.Verdict{Kind: expr.VerdictDrop}
	jump := func(chain string) rule { return rule{&expr.Verdict{Kind: expr.VerdictJump, Chain: chain}} }
	equals := func(data ...byte) expr.Any { return &expr.Cmp{Register: 1, Data: data} }
	loadPort := &expr.Payload{DestRegister: 1, Base: expr.PayloadBaseTransportHeader, Offset: 2, Len: 2}
	loadPorts := &expr.Payload{DestRegister: 1, Base: expr.PayloadBaseTransportHeader, Len: 4}
	udp := func(port uint16, then ...expr.Any) rule {
		return append(rule{
			&expr.Meta{Key: expr.MetaKeyL4PROTO, Register: 1}, equals(unix.IPPROTO_UDP), loadPort, equals(portBytes(port)...),
		}, then...)
	}
	from := func(network ...byte) rule {
		return rule{&expr.Payload{DestRegister: 1, Base: expr.PayloadBaseNetworkHeader, Offset: 12, Len: 3}, equals(network...), accept}
	}
	state := func(bit uint32) rule {
		return rule{
			&expr.Ct{Register: 1, Key: expr.CtKeySTATE},
			&expr.Bitwise{SourceRegister: 1, DestRegister: 1, Mask: binary.NativeEndian.AppendUint32(nil, bit), Xor: make([]byte, 4)},
			&expr.Cmp{Register: 1, Op: expr.CmpOpNeq, Data: make([]byte, 4)}, accept,
		}
	}
	open := func(rules ...rule) table { return table{policy: nftables.ChainPolicyAccept, in: rules} }
	closed := func(rules ...rule) table { return table{policy: nftables.ChainPolicyDrop, in: rules} }
	const drops, passes, undecided = facts.FirewallDrops, facts.FirewallPasses, facts.FirewallUndecided
	for name, test := range map[string]struct {
		rules          table
		anyone, client facts.FirewallOutcome
	}{
		"no rules":         {open(), passes, passes},
		"a drop":           {open(udp(4791, &expr.Counter{}, drop)), drops, drops},
		"another port":     {open(udp(53, drop)), passes, passes},
		"a rate limit":     {open(udp(4791, &expr.Limit{}, drop)), undecided, undecided},
		"an unknown load":  {open(udp(4791, equals(portBytes(4791)...), drop)), undecided, undecided},
		"the policy":       {closed(state(expr.CtStateBitESTABLISHED), udp(53, accept)), drops, drops},
		"untracked":        {closed(rule{&expr.Notrack{}}, state(expr.CtStateBitUNTRACKED)), undecided, undecided},
		"in an interval":   {closed(rule{loadPort, &expr.Lookup{SourceRegister: 1}, accept}), passes, passes},
		"not in it":        {closed(rule{loadPort, &expr.Lookup{SourceRegister: 1, Invert: true}, accept}), drops, drops},
		"its network":      {closed(from(192, 0, 2)), undecided, passes},
		"another network":  {closed(from(198, 51, 100)), undecided, drops},
		"in another chain": {table{in: []rule{jump("sub")}, sub: []rule{udp(4791, accept)}}, passes, passes},
		"back from it":     {table{in: []rule{jump("sub")}, sub: []rule{udp(53, accept)}}, drops, drops},
		"a lost chain":     {closed(jump("gone")), undecided, undecided},
		"a queue":          {closed(rule{&expr.Queue{}}), undecided, undecided},
		"dormant":          {table{flags: unix.NFT_TABLE_F_DORMANT << 24}, passes, passes},
		"a source port":    {closed(rule{loadPorts, equals(append(portBytes(4791), portBytes(4791)...)...), accept}), drops, drops},
		"one of RoCE's":    {closed(rule{loadPorts, equals(append(portBytes(50000), portBytes(4791)...)...), accept}), undecided, undecided},
		"iptables": {open(rule{
			&expr.Match{Info: &xt.Udp{SrcPorts: [2]uint16{0, 0xffff}, DstPorts: [2]uint16{4791, 4791}}}, &expr.Target{Name: "REJECT"},
		}), drops, drops},
	} {
		packet := facts.FirewallTest{Interface: "eth1", Server: netip.MustParseAddr("192.0.2.1"), Protocol: "udp", Port: 4791}
		anyone := followed(test.rules, packet).Outcome
		packet.Client = netip.MustParseAddr("192.0.2.7")
		client := followed(test.rules, packet).Outcome
		if anyone != test.anyone || client != test.client {
			t.Errorf("%s: got %s and %s, want %s and %s", name, anyone, client, test.anyone, test.client)
		}
	}
}
