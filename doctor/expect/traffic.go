package expect

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/yamlfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// leastMessage is the size below which a test measures the processor, and not the link.
const leastMessage = 16 << 10

func (e *Expectations) slowerTraffic(p *diagnosis.Pass) {
	setup := p.Host.Setup()
	if len(e.declared.Ports) > 0 && p.Host.Run != nil && len(p.Host.Traffic) > 0 &&
		setup.DeviceList == nil && len(setup.Devices) == 0 {
		p.CannotTell("This host's ports were not read after the test, so they were not compared with the --expect file",
			"Run it again with a longer --timeout")
	}
	for _, run := range p.Host.Traffic {
		for _, test := range run.Tests {
			end := test.Client.Endpoint
			for i, rule := range e.declared.Ports {
				isMeant := (rule.Device == "" || e.names(rule.Device, end.Device)) &&
					(rule.Port == 0 || rule.Port == end.Port)
				if run.Peer != "" && rule.LeastBandwidth > 0 && isMeant {
					e.compareTraffic(p, i, run.Peer, test)
				}
			}
		}
	}
}

// compareTraffic holds the slower direction to a rule.
func (e *Expectations) compareTraffic(p *diagnosis.Pass, rule int, peer string, test facts.TrafficTest) {
	const bitsInAByte = 8
	rate, way := bestRate(test, true), "to"
	if back := bestRate(test, false); back > 0 && back < rate {
		rate, way = back, "from"
	}
	least := float64(e.declared.Ports[rule].LeastBandwidth)
	seen := fmt.Sprintf("RDMA moves %s %s %s", units.BitRate(bitsInAByte*rate), way, peer)
	wanted := units.BitRate(bitsInAByte * least)
	switch {
	case rate == 0:
	case rate >= least:
		p.Clear("%s, and %s is expected", seen, wanted)
	default:
		p.Report(diagnosis.Sighting{
			Title: seen + ", below the expected " + wanted,
			Names: diagnosis.Names{"peer": peer, "address": test.Server.Endpoint.Address},
			Evidence: []facts.Source{e.quote(yamlfile.Path{"ports", rule, "least_bandwidth"},
				"least_bandwidth: "+wanted)},
		})
	}
}

// bestRate is that of a direction's fastest operation, as Read is slower by design on some links.
func bestRate(test facts.TrafficTest, toPeer bool) (best float64) {
	for _, x := range test.Transfers {
		if x.ToServer == toPeer && x.Size >= leastMessage {
			best = max(best, x.ByteRate())
		}
	}
	return best
}
