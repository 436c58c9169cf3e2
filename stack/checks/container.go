package checks

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var containerChecks = []diagnosis.Check{otherNetwork}

// inContainer also takes a network namespace for one.
func inContainer(host *facts.Host) bool {
	return host.System.Container != nil && *host.System.Container || outsideHostNetwork(host)
}

func outsideHostNetwork(host *facts.Host) bool {
	return host.System.HostNetwork != nil && !*host.System.HostNetwork
}

// devicesHidden reports whether the host may have RDMA devices that do not show here.
func devicesHidden(host *facts.Host) bool {
	return host.System.ExclusiveRDMA != nil && *host.System.ExclusiveRDMA
}

// handedOver reports whether the target is an RDMA mount whose connections belong to a network that is not seen.
func handedOver(p *diagnosis.Pass) bool {
	if p.Target == nil || p.Target.Mount == nil || !p.Target.Mount.OverRDMA() {
		return false
	}
	if other := p.Target.Mount.OtherNetwork; other != nil {
		return *other
	}
	return topology.Isolated(p.Host) && len(topology.Attachments(p.Host)) == 0
}

// otherNetwork keeps a container's own RDMA path from passing for the mount's.
var otherNetwork = diagnosis.Check{
	For: condition.NoRoute,
	Run: func(p *diagnosis.Pass) {
		if path := pathOf(p); path != nil && path.Device != "" && handedOver(p) {
			p.Skip("the mount was made in another network namespace, and may take another path than this one " +
				"(run this where it was made)")
		}
	},
}

// blameContainer turns a route that has no RDMA device into the fault of the container's own network, if it is.
func blameContainer(p *diagnosis.Pass, f *diagnosis.Sighting, path *facts.Path) {
	iface := p.Host.Interface(path.Interfaces[0])
	if !outsideHostNetwork(p.Host) || iface == nil || len(topology.Attachments(p.Host)) > 0 {
		return
	}
	isRoCE := func(port topology.Port) bool { return port.Fabric() == topology.RoCE && isActive(port) }
	f.Detail = ""
	if slices.Contains([]string{"macvlan", "ipvlan", "vlan"}, iface.Kind) &&
		slices.ContainsFunc(topology.Ports(p.Host), isRoCE) {
		f.Condition = condition.NoGIDInContainer
		f.Title = fmt.Sprintf("No RoCE port has a GID for this container's address %v on %s (%s)",
			path.SourceAddress, iface.Name, iface.Kind)
		return
	}
	f.Condition = condition.RouteOfContainer
	f.Title = fmt.Sprintf("This container reaches %v through %s (%s), which has no RDMA device",
		p.Target.Address, iface.Name, iface.Kind)
}
