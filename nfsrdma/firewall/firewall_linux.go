package firewall

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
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

// Test returns the tests with their outcomes. They are undecided if the rules cannot be read, as without root.
func Test(tests []facts.FirewallTest) []facts.FirewallTest {
	tests = slices.Clone(tests)
	for i := range tests {
		tests[i].Outcome, tests[i].Source = follow(&nftables.Conn{}, tests[i])
	}
	return tests
}

func follow(rules ruleset, test facts.FirewallTest) (facts.FirewallOutcome, facts.Source) {
	chains, err := baseChains(rules, test.Server.Is4())
	if err != nil {
		return facts.FirewallUndecided, facts.Source{}
	}
	outcome := facts.FirewallPasses
	request, reply := packetsOf(test)
	for _, chain := range chains {
		w := walk{rules: rules, table: chain.Table, packet: request}
		if *chain.Hooknum == unix.NF_INET_LOCAL_OUT || *chain.Hooknum == unix.NF_INET_POST_ROUTING {
			w.packet = reply
		}
		if w.chain(chain.Name) {
			w.applyPolicy(chain)
		}
		switch {
		case w.dropped != "" && !w.mayPass && !w.lost:
			return facts.FirewallDrops, facts.Source{Name: "nft list ruleset", Text: w.dropped}
		case w.dropped != "" || w.lost:
			outcome = facts.FirewallUndecided
		}
	}
	return outcome, facts.Source{}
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

// walk follows every way that a packet may take through one base chain.
type walk struct {
	rules  ruleset
	table  *nftables.Table
	packet *packet
	// visits counts the chains entered, which bounds the work.
	visits int

	mayPass bool
	// dropped names the last rule or policy that may drop the packet.
	dropped string
	// lost says that some way could not be followed.
	lost bool
}

// chain reports whether the packet may come back out of the chain with no verdict.
func (w *walk) chain(name string) (mayReturn bool) {
	const mostVisits = 500
	w.visits++
	rules, err := w.rules.GetRules(w.table, &nftables.Chain{Name: name})
	if err != nil || w.visits > mostVisits {
		w.lost = true
		return false
	}
	for _, rule := range rules {
		verdict, surely := w.evaluate(rule)
		goesOn := !surely
		switch verdict.Kind {
		case expr.VerdictAccept:
			w.mayPass = true
		case expr.VerdictDrop:
			w.dropped = fmt.Sprintf("table %s, chain %s: the rule with handle %d", w.table.Name, name, rule.Handle)
		case expr.VerdictReturn:
			mayReturn = true
		case expr.VerdictJump:
			goesOn = w.chain(verdict.Chain) || goesOn
		case expr.VerdictGoto:
			mayReturn = w.chain(verdict.Chain) || mayReturn
		case expr.VerdictContinue, expr.VerdictBreak:
			goesOn = true
		default:
			w.lost = true
		}
		if !goesOn || w.lost {
			return mayReturn
		}
	}
	return true
}

func (w *walk) applyPolicy(chain *nftables.Chain) {
	if chain.Policy == nil || *chain.Policy != nftables.ChainPolicyDrop {
		w.mayPass = true
		return
	}
	w.dropped = fmt.Sprintf("table %s, chain %s: policy drop, and no rule accepts it", w.table.Name, chain.Name)
}

// mappedVerdict reads the value of a verdict map, which the library leaves as netlink attributes.
func mappedVerdict(value []byte) expr.Verdict {
	const codeAt, chainAt = 4, 12
	if len(value) < codeAt+4 {
		return unknownVerdict
	}
	verdict := expr.Verdict{Kind: expr.VerdictKind(int32(binary.BigEndian.Uint32(value[codeAt:])))}
	if len(value) > chainAt {
		verdict.Chain = unix.ByteSliceToString(value[chainAt:])
	}
	return verdict
}
