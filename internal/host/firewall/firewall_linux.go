package firewall

import (
	"cmp"
	"os"
	"slices"

	"github.com/google/nftables"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// ruleset is the part of [nftables.Conn] that is used.
type ruleset interface {
	ListTables() ([]*nftables.Table, error)
	ListChains() ([]*nftables.Chain, error)
	GetRules(*nftables.Table, *nftables.Chain) ([]*nftables.Rule, error)
	GetSetByName(*nftables.Table, string) (*nftables.Set, error)
	GetSetElements(*nftables.Set) ([]nftables.SetElement, error)
}

// Test returns the tests with their outcomes, or nothing if the kernel holds no firewall. They are undecided
// if the rules cannot be read, as without root.
func Test(tests []facts.FirewallTest) []facts.FirewallTest {
	if len(tests) == 0 {
		return nil
	}
	var rulesets []ruleset
	// Asking for the rules would load the module.
	if _, err := os.Stat("/sys/module/nf_tables"); err == nil {
		conn, err := nftables.New(nftables.AsLasting())
		if err != nil {
			return nil
		}
		defer func() { _ = conn.CloseLasting() }()
		rulesets = append(rulesets, conn)
	}
	if legacy := readLegacy(); legacy != nil {
		rulesets = append(rulesets, legacy)
	}
	if rulesets == nil {
		return nil
	}
	tests = slices.Clone(tests)
	for i := range tests {
		tests[i].Outcome = facts.FirewallPasses
		for _, rules := range rulesets {
			follow(rules, &tests[i])
		}
	}
	return tests
}

// follow adds to a test what one more set of rules does with its packets.
func follow(rules ruleset, test *facts.FirewallTest) {
	chains, err := baseChains(rules, test.Server.Is4())
	if err != nil {
		worsen(test, facts.FirewallUndecided, facts.Source{})
		return
	}
	incoming, outgoing := packetsOf(test)
	for _, chain := range chains {
		w := walk{rules: rules, table: chain.Table, packet: incoming}
		if *chain.Hooknum == unix.NF_INET_LOCAL_OUT || *chain.Hooknum == unix.NF_INET_POST_ROUTING {
			w.packet = outgoing
		}
		if w.chain(chain.Name) {
			w.applyPolicy(chain)
		}
		test.Rules = addRules(test.Rules, w.met)
		switch {
		case w.dropped.Text != "" && !w.mayPass && !w.lost:
			worsen(test, facts.FirewallDrops, w.dropped)
			test.Closed = append(test.Closed, facts.FirewallChain{
				Legacy: w.isLegacy(), Family: familyNames[chain.Table.Family], Table: chain.Table.Name,
				Name: chain.Name, Outgoing: w.packet.outgoing,
			})
		case w.dropped.Text != "" || w.lost:
			worsen(test, facts.FirewallUndecided, w.dropped)
		}
	}
}

// worsen keeps the first sure drop, or else the first possible one.
func worsen(test *facts.FirewallTest, outcome facts.FirewallOutcome, why facts.Source) {
	if test.Outcome != facts.FirewallDrops && (test.Outcome != outcome || test.Source.Text == "") {
		test.Outcome, test.Source = outcome, why
	}
}

// addRules keeps a bundle small on a host with thousands of rules.
func addRules(rules, more []facts.Source) []facts.Source {
	const most = 100
	for _, rule := range more {
		if len(rules) < most && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// baseChains returns the filters that the host's own packets meet, in that order.
func baseChains(rules ruleset, ipv4 bool) ([]*nftables.Chain, error) {
	tables, err := rules.ListTables()
	if err != nil {
		return nil, err
	}
	family := nftables.TableFamilyIPv6
	if ipv4 {
		family = nftables.TableFamilyIPv4
	}
	tables = slices.DeleteFunc(tables, func(t *nftables.Table) bool {
		const dormant = unix.NFT_TABLE_F_DORMANT | unix.NFT_TABLE_F_DORMANT<<24 // the library does not swap the bytes
		return t.Flags&dormant != 0 || t.Family != family && t.Family != nftables.TableFamilyINet
	})
	chains, err := rules.ListChains()
	chains = slices.DeleteFunc(chains, func(c *nftables.Chain) bool {
		isOwn := func(t *nftables.Table) bool { return t.Name == c.Table.Name && t.Family == c.Table.Family }
		return c.Hooknum == nil || c.Priority == nil || c.Type == nftables.ChainTypeNAT ||
			*c.Hooknum == unix.NF_INET_FORWARD || *c.Hooknum > unix.NF_INET_POST_ROUTING ||
			!slices.ContainsFunc(tables, isOwn)
	})
	slices.SortStableFunc(chains, func(a, b *nftables.Chain) int {
		return cmp.Or(cmp.Compare(*a.Hooknum, *b.Hooknum), cmp.Compare(*a.Priority, *b.Priority))
	})
	return chains, err
}
