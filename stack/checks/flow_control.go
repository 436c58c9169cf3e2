package checks

import (
	"fmt"
	"maps"
	"net/netip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
)

var flowControlChecks = []diagnosis.Check{wrongPriority, flowControlShown, pausesShown}

// flowControlShown only notes pasted settings: RoCE works without flow control as long as nothing is lost.
var flowControlShown = diagnosis.Check{
	For: condition.NetworkRoutine, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		if p.Host.Run != nil {
			return
		}
		for i := range p.Host.Network.Interfaces {
			iface := &p.Host.Network.Interfaces[i]
			c := iface.FlowControl
			if c == nil || c.PFC == nil && c.Pause == nil {
				continue
			}
			if port, found := topology.PortUnder(p.Host, iface.Name, netip.Addr{}); found && port.Device.IWARP {
				continue
			}
			settings, unprotected := describeFlowControl(iface)
			f := diagnosis.Sighting{Title: iface.Name + " has " + settings.Text, Evidence: evidence(settings)}
			if unprotected {
				f.Detail = "RoCE then loses packets under load, unless congestion control (ECN) prevents it."
			} else if c.PFC != nil && *c.PFC != 0 {
				f.Detail = "PFC protects NFS only if the port's default ToS (cma_roce_tos) maps to such a priority."
			}
			p.Report(f)
		}
	},
}

// pausesShown judges pasted counts of pause frames, which are flow control at work, and of pause storms.
var pausesShown = diagnosis.Check{
	For: condition.NetworkRoutine,
	Run: func(p *diagnosis.Pass) {
		if p.Host.Run != nil {
			return
		}
		for _, port := range portsInScope(p) {
			pauses := maps.Clone(port.Counters)
			maps.DeleteFunc(pauses, func(name string, _ uint64) bool { return !counters.IsPause(name) })
			switch storms := port.Counters[counters.PauseStorms]; {
			case storms > 0:
				text, sources := describeTotals(port, facts.Counters{counters.PauseStorms: storms})
				p.Report(diagnosis.Sighting{
					Condition: condition.PortDrops, Evidence: sources, Suspicion: true,
					Title:  fmt.Sprintf("%v has stalled for so long that it gave up pausing its link: %s", port, text),
					Detail: "The host did not take packets from the adapter, which then drops them.",
				})
			case len(pauses) > 0 && !counters.Includes(port.Counters, counters.Damage, counters.LinkDowned):
				text, sources := describeTotals(port, pauses)
				p.Report(diagnosis.Sighting{
					Title: fmt.Sprintf("Pause frames on %v, which lose no packet: %s", port, text), Evidence: sources,
				})
			}
		}
	},
}
