package expect

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/yamlfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// leastMessage is the size below which a test measures the processor, and not the link.
const leastMessage = 16 << 10

func (e *Expectations) slowerTraffic(p *diagnosis.Pass) {
	for _, run := range p.Host.Traffic {
		for _, test := range run.Tests {
			end := test.Client.Endpoint
			for i, rule := range e.declared.Ports {
				isMeant := (rule.Device == "" || e.names(rule.Device, end.Device)) && (rule.Port == 0 || rule.Port == end.Port)
				if run.Peer != "" && rule.LeastBandwidth > 0 && isMeant {
					e.compareTraffic(p, i, run.Peer, test)
				}
			}
		}
	}
}

// compareTraffic holds the fastest operation of each direction to a rule, as Read is slower by design on some links.
func (e *Expectations) compareTraffic(p *diagnosis.Pass, rule int, peer string, test facts.TrafficTest) {
	least := float64(e.declared.Ports[rule].LeastBandwidth)
	for _, toPeer := range []bool{true, false} {
		rates := []float64{0}
		for _, x := range test.Transfers {
			if x.ToServer == toPeer && x.Size >= leastMessage {
				rates = append(rates, x.ByteRate())
			}
		}
		best, way := slices.Max(rates), "from"
		if toPeer {
			way = "to"
		}
		seen := fmt.Sprintf("RDMA moves %s %s %s", units.BitRate(8*best), way, peer)
		wanted := units.BitRate(8 * least)
		switch {
		case best == 0:
		case best >= least:
			p.Clear("%s, and %s is expected", seen, wanted)
		default:
			p.Report(diagnosis.Sighting{
				Title:    seen + ", below the expected " + wanted,
				Names:    diagnosis.Names{"peer": peer, "address": test.Server.Endpoint.Address},
				Evidence: []facts.Source{e.quote(yamlfile.Path{"ports", rule, "least_bandwidth"}, "least_bandwidth: "+wanted)},
			})
		}
	}
}
