package checks

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// nameUnaddressedPort points the step that adds an address at the first active port.
func nameUnaddressedPort(host *facts.Host, names diagnosis.Names) {
	if ports := topology.Ports(host); len(ports) > 0 {
		port := ports[max(0, slices.IndexFunc(ports, isActive))]
		names["rdma_interface"] = port.Interface
		mark(names, "no_ipoib", port.Interface == "" && port.Fabric() == topology.InfiniBand)
	}
}

var addressChecks = []diagnosis.Check{noAddress, noNeighbour}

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
			Title:    fmt.Sprintf("%v is active, but no RDMA interface has an IP address", ports[i]),
			Evidence: evidence(ports[i].Source), Names: diagnosis.Names{},
		}
		nameUnaddressedPort(p.Host, f.Names)
		// A container sees the host's devices without their interfaces.
		f.Suspicion = topology.Isolated(p.Host)
		if outsideHostNetwork(p.Host) {
			f.Condition = condition.RouteOfContainer
			f.Title = fmt.Sprintf("%v is the host's, and no interface of this container leads to it", ports[i])
		}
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
				line := fmt.Sprintf("%v dev %s FAILED", next, n.Interface)
				p.Report(diagnosis.Sighting{
					Title:    fmt.Sprintf("%v does not answer ARP on %s", next, n.Interface),
					Evidence: evidence(facts.Source{Name: "ip neigh", Text: line}),
				})
			}
		}
	},
}
