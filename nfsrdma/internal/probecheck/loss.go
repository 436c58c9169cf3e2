package probecheck

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
)

var packetLoss = diagnosis.Check{
	Code: "traffic.packet-loss", Layer: diagnosis.Traffic, Side: diagnosis.Fabric, Severity: diagnosis.Warning,
	Summary: "Packets between this host and the server are lost and sent again",
	Explanation: "RDMA recovers from each dropped packet by waiting and repeating all that followed it, so a loss of one percent " +
		"costs most of the throughput. The causes are a bad cable or optic, and congestion without flow control.",
	Fix:      []string{"Look for drops and errors on both hosts' ports and on the switch ports between them"},
	CausedBy: []string{"port.errors"},
	Run: onProbe(func(p probed) {
		// The counters include other programs' traffic, and a busy host stalls a call now and then: it takes both, several times.
		const several = 3
		resent := counters.Of(p.CounterChanges, counters.Loss)
		stalls := p.Stalls()
		for _, c := range p.climbs() {
			if p.dropsFullPackets(c) {
				return // Those retransmissions have another cause.
			}
		}
		if counters.Sum(resent) < several || stalls < several || !p.Connected() {
			if p.ProvenToServer > 0 {
				p.Clear("no calls suffer from retransmissions")
			}
			return
		}
		f := diagnosis.Finding{
			Title: fmt.Sprintf("Packets to or from %s are lost: %d of %d calls waited for a retransmission", p.server(), stalls, len(p.Calls())),
			Evidence: []facts.Source{
				line("the port's counters during these calls: %s", counters.DescribeChanges(resent)),
				line("a typical call took %s, the slowest %s", units.Duration(medianTime(p.Calls())),
					units.Duration(slices.MaxFunc(p.Calls(), func(a, b facts.Attempt) int { return cmp.Compare(a.Took, b.Took) }).Took)),
			},
			Fix: []string{
				"Look for drops and CRC errors here, on the server and on the switch ports between:  ethtool -S " + p.routeInterface() + " | grep -Ei 'drop|disc|err|pause'",
				"See whether plain packets are lost too, which points to a link and not to congestion:  ping -q -c 500 -i 0.01 " + diagnosis.Shell(p.server()),
				"If only RDMA suffers, give its priority flow control (PFC) or ECN on both hosts and every switch",
			},
		}
		if p.fabric() == verbs.InfiniBand {
			f.Fix = []string{"Find the link that damages or discards packets, and reseat or replace its cable:  ibqueryerrors"}
		}
		p.Report(f)
	}),
}
