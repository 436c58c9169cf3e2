package firewall

import (
	"encoding/binary"
	"fmt"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// walk follows every way that a packet may take through one base chain.
type walk struct {
	rules  ruleset
	table  *nftables.Table
	packet *packet
	// visits counts the chains entered, which bounds the work.
	visits int

	// met holds the rules that may have decided something.
	met     []facts.Source
	mayPass bool
	// dropped is the last rule or policy that may drop the packet.
	dropped facts.Source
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
		if verdict.Kind == expr.VerdictContinue || verdict.Kind == expr.VerdictBreak {
			continue
		}
		line := w.meet(name, w.describeRule(rule, verdict))
		goesOn := !surely
		switch verdict.Kind {
		case expr.VerdictAccept:
			w.mayPass = true
		case expr.VerdictDrop:
			w.dropped = line
		case expr.VerdictReturn:
			mayReturn = true
		case expr.VerdictJump:
			goesOn = w.chain(verdict.Chain) || goesOn
		case expr.VerdictGoto:
			mayReturn = w.chain(verdict.Chain) || mayReturn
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
		w.meet(chain.Name, "policy accept")
		return
	}
	w.dropped = w.meet(chain.Name, "policy drop, and no rule accepts it")
}

func (w *walk) meet(chain, text string) facts.Source {
	line := facts.Source{
		Name: w.listCommand(),
		Text: fmt.Sprintf("table %s %s, chain %s: %s", familyNames[w.table.Family], w.table.Name, chain, text),
	}
	w.met = append(w.met, line)
	return line
}

func (w *walk) isLegacy() bool {
	_, legacy := w.rules.(*legacyRules)
	return legacy
}

func (w *walk) listCommand() string {
	switch {
	case !w.isLegacy():
		return "nft list ruleset"
	case w.packet.ipv4:
		return "iptables-legacy-save"
	}
	return "ip6tables-legacy-save"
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
