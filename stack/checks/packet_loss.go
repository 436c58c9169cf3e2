package checks

import (
	"fmt"
	"maps"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
)

var packetLossChecks = []diagnosis.Check{packetLoss}

// packetsPerLoss is the fewest packets that a busy port moves for each that it may lose unnoticed.
const packetsPerLoss = 100_000

var packetLoss = diagnosis.Check{
	For: condition.PacketLoss, Weight: diagnosis.Weight{Confidence: diagnosis.Possible},
	Run: func(p *diagnosis.Pass) {
		const stray, manySinceBoot = 10, 10000 // an idle, healthy link repeats a packet now and then
		for _, port := range portsInScope(p) {
			if port.Fabric() == topology.InfiniBand || port.Fabric() == topology.IWARP {
				continue
			}
			lost := counters.Of(port.CounterChanges, counters.Loss)
			totals := counters.Of(port.Counters, counters.Loss)
			if p.Host.Run == nil && len(lost) == 0 && counters.Sum(totals) >= manySinceBoot {
				reportTotals(p, port, "lost packets", totals)
			}
			if counters.Sum(lost) < max(stray, counters.Packets(port.CounterChanges)/packetsPerLoss) {
				continue
			}
			settings, unprotected := describeFlowControl(p.Host.Interface(port.Interface))
			f := diagnosis.Sighting{
				Title:    fmt.Sprintf("%v saw packets lost and sent again", port),
				Evidence: evidence(counterChanges(port, lost), settings), Suspicion: true, Names: portNames(port),
			}
			if pressure := backPressure(port.CounterChanges); len(pressure) > 0 {
				f.Evidence = append(f.Evidence, counterChanges(port, pressure))
			}
			for _, link := range port.Links {
				if dropped := counters.Of(link.CounterChanges, counters.Loss); len(dropped) > 0 {
					f.Evidence = append(f.Evidence,
						facts.Source{Name: "discards of " + link.Interface, Text: counters.DescribeChanges(dropped)})
				}
			}
			if unprotected {
				f.Title += fmt.Sprintf(", and %s has neither PFC nor pause frames on", port.Interface)
			}
			// The tests judge whether the loss hurts; this only adds what the link is doing about it.
			if sentTraffic(p.Host) && (!unprotected || !probeStalled(p)) {
				f.Severity = diagnosis.Info
			}
			p.Report(f)
		}
	},
}

func probeStalled(p *diagnosis.Pass) bool {
	return p.Target != nil && p.Target.Probe != nil && p.Target.Probe.Stalls() > 0
}

// backPressure returns the counts of pause frames and congestion notices.
func backPressure(changes facts.Counters) facts.Counters {
	pressure := counters.Of(changes, counters.Congestion)
	maps.Copy(pressure, counters.Pauses(changes))
	return pressure
}

func describeFlowControl(iface *facts.Interface) (settings facts.Source, unprotected bool) {
	if iface == nil || iface.FlowControl == nil {
		return facts.Source{}, false
	}
	c := iface.FlowControl
	return facts.Source{Name: "flow control of " + iface.Name, Text: diagnosis.FlowControlWords(c)},
		c.PFC != nil && *c.PFC == 0 && c.Pause != nil && !*c.Pause
}
