package probecheck

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/firewall"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
)

func rulesForRDMA(t *facts.Target) *facts.FirewallTest {
	return t.Path.FirewallFor(cmp.Or(t.Port, nfstext.RDMAPort), false)
}

func rulesForTCP(t *facts.Target) *facts.FirewallTest {
	if mountedOverTCP(t) && t.Mount.Port > 0 {
		return t.Path.FirewallFor(t.Mount.Port, true)
	}
	return t.Path.FirewallFor(nfs.TCPPort, true)
}

func mountedOverTCP(t *facts.Target) bool {
	return t.Mount != nil && strings.HasPrefix(t.Mount.Protocol, "tcp")
}

var ownFirewall = diagnosis.Check{
	For: condition.ClientFirewall,
	Run: func(p *diagnosis.Pass) {
		if p.Target == nil {
			return
		}
		// Where the packets did get through, the rules were misread.
		probe := probed{p, cmp.Or(p.Target.Probe, &facts.Probe{})}
		overRDMA, overTCP := rulesForRDMA(p.Target), rulesForTCP(p.Target)
		switch {
		case mountedOverTCP(p.Target) && overTCP.Drops() && !probe.nfsOverTCP():
			p.Report(probe.firewallSighting(overTCP))
		case overRDMA.Drops() && overRDMA.Protocol == "udp" && p.Target.Works():
		case overRDMA.Drops() && probe.established() == 0:
			p.Report(probe.firewallSighting(overRDMA))
		case overRDMA != nil && overRDMA.Outcome == facts.FirewallPasses:
			p.Clear("this host's firewall lets %s through", portOf(overRDMA))
		}
	},
}

func (p probed) firewallSighting(test *facts.FirewallTest) diagnosis.Sighting {
	f := diagnosis.Sighting{Evidence: []facts.Source{test.Source}, Names: firewall.FixNames(test)}
	var ways []string
	if f.Names["allow_out"] != nil {
		ways = append(ways, "to")
	}
	if f.Names["allow_in"] != nil {
		ways = append(ways, "from")
	}
	f.Title = fmt.Sprintf("This host's own firewall drops %s %s %s on %s",
		portOf(test), strings.Join(ways, " and "), p.server(), test.Interface)
	if test.PlainTCP {
		f.Condition, f.Names["plain_tcp"] = condition.TCPFirewall, true
	}
	// A rule for established connections keeps an older one over TCP alive, which only a test can show.
	v := p.Target.Verification
	stillWorks := v != nil && v.Passed() || v == nil && test.Protocol == "tcp" && p.Target.Mount != nil
	if stillWorks || mountedOverTCP(p.Target) && !test.PlainTCP {
		f.Severity, f.Detail = diagnosis.Warning, "The mount's present connection may go on, and a new one would not come about."
	}
	return f
}

// ownFirewallHides reports whether the server's silence over TCP says nothing about it.
func (p probed) ownFirewallHides() bool { return rulesForTCP(p.Target).Drops() && !p.NextHop.Silent() }

func portOf(test *facts.FirewallTest) string {
	return fmt.Sprintf("%s port %d", strings.ToUpper(test.Protocol), test.Port)
}

// firewallEvidence says what this host's own rules may have to do with a connect that got no answer.
func (p probed) firewallEvidence() (lines []facts.Source) {
	switch test := rulesForRDMA(p.Target); {
	case test == nil || p.serverAnswersRDMA():
	case test.Outcome == facts.FirewallPasses:
		lines = append(lines, line("this host's own firewall lets %s through", portOf(test)))
	case test.Outcome == facts.FirewallUndecided && test.Source.Text != "":
		lines = append(lines, line("this host's own firewall may drop %s: %s", portOf(test), test.Source.Text))
	}
	if test := rulesForTCP(p.Target); test.Drops() && !p.nfsOverTCP() {
		lines = append(lines, line("this host's own firewall drops %s: %s", portOf(test), test.Source.Text))
	}
	return lines
}
