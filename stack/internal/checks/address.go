package checks

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
)

// addressStep says how to give the first active port an address.
func addressStep(host *facts.Host) string {
	port := topology.Port{Port: &facts.Port{}, Device: &facts.Device{}}
	if ports := topology.Ports(host); len(ports) > 0 {
		port = ports[max(0, slices.IndexFunc(ports, isActive))]
	}
	if port.Interface == "" && port.Fabric() == topology.InfiniBand {
		return "On InfiniBand it comes from IPoIB:  modprobe ib_ipoib && ip addr add ADDRESS/BITS dev ib0 && ip link set ib0 up"
	}
	return "Give one an address in the subnet that it shares with the other host:  ip addr add ADDRESS/BITS dev " + word(port.Interface, "INTERFACE")
}

var noAddress = diagnosis.Check{
	For: condition.NoAddress,
	Run: func(p *diagnosis.Pass) {
		// Only a live host's list of interfaces is known to be whole.
		if p.Target != nil || p.Host.Run == nil || len(p.Host.Network.Interfaces) == 0 {
			return
		}
		ports := topology.Ports(p.Host)
		i := slices.IndexFunc(ports, isActive)
		if i < 0 || len(topology.Attachments(p.Host)) > 0 {
			return
		}
		f := diagnosis.Sighting{
			Title: fmt.Sprintf("%v is active, but no RDMA interface has an IP address", ports[i]), Evidence: evidence(ports[i].Source),
			Fix: []string{addressStep(p.Host)},
		}
		// A container sees the host's devices without their interfaces.
		f.Suspicion = topology.Isolated(p.Host)
		p.Report(f)
	},
}

var noNeighbour = diagnosis.Check{
	For: condition.NoNeighbour,
	Run: func(p *diagnosis.Pass) {
		path := pathOf(p)
		// A probe has asked the server itself, and knows better.
		if path == nil || len(path.Interfaces) == 0 || p.Target.Probe != nil || p.Proven(diagnosis.Reading) {
			return
		}
		next := p.Target.Address
		if path.Gateway.IsValid() {
			next = path.Gateway
		}
		for _, n := range p.Host.Network.Neighbours {
			if n.Address == next && n.Interface == path.Interfaces[0] && n.State == "FAILED" {
				p.Report(diagnosis.Sighting{
					Title:    fmt.Sprintf("%v does not answer ARP on %s", next, n.Interface),
					Evidence: evidence(facts.Source{Name: "ip neigh", Text: fmt.Sprintf("%v dev %s FAILED", next, n.Interface)}),
				})
			}
		}
	},
}
