package server

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const listenerProvesNothing = "nfsd accepts an RDMA listener with no working device behind it, so portlist " +
	"looks right while RDMA clients get no answer."

func checkDevices(p *diagnosis.Pass, s *facts.Server) {
	if p.Host.DeviceList == nil || len(p.Host.Devices) > 0 || !listens(s) && len(clientsOf(p)) == 0 {
		return
	}
	_, seen := rdmaPorts(s)
	p.Report(diagnosis.Sighting{
		Title:  "There is no RDMA device behind nfsd on " + hostName(p.Host),
		Detail: listenerProvesNothing, Evidence: append(seen, *p.Host.DeviceList),
	})
}

func isActive(port topology.Port) bool { return port.State == facts.PortActive }

func waitsForManager(port topology.Port) bool {
	hasLink := port.State == facts.PortInit || port.State == facts.PortArmed
	return hasLink && port.Fabric() == topology.InfiniBand
}

// portsUnder returns the RDMA ports that serve an interface, through any VLAN and bond.
func portsUnder(host *facts.Host, top *facts.Interface) []topology.Port {
	names := []string{top.Name}
	for i := 0; i < len(names); i++ {
		upper := host.Interface(names[i])
		for _, lower := range host.Network.Interfaces {
			isBelow := lower.Master == names[i] || upper != nil && upper.Parent == lower.Name
			if isBelow && !slices.Contains(names, lower.Name) {
				names = append(names, lower.Name)
			}
		}
	}
	return slices.DeleteFunc(topology.Ports(host), func(d topology.Port) bool {
		return !slices.Contains(names, d.Interface) &&
			!slices.ContainsFunc(d.GIDs, func(gid facts.GID) bool { return slices.Contains(names, gid.Interface) })
	})
}

func checkPorts(p *diagnosis.Pass, s *facts.Server) {
	if !listens(s) || p.Host.DeviceList == nil {
		return
	}
	// A spare port may be down. One must be active on the host, and one under each address that clients use.
	groups := [][]topology.Port{topology.Ports(p.Host)}
	for _, c := range unprovenClients(p) {
		if own := interfaceWith(p.Host, c.address); own != nil {
			groups = append(groups, portsUnder(p.Host, own))
		}
	}
	mayWork := func(port topology.Port) bool { return isActive(port) || port.State == "" }
	for _, ports := range groups {
		if len(ports) == 0 || slices.ContainsFunc(ports, mayWork) {
			continue
		}
		// A port that waits for the subnet manager is the nearest to working.
		waiting := slices.IndexFunc(ports, waitsForManager)
		port := ports[max(waiting, 0)]
		f := diagnosis.Sighting{
			Title:  fmt.Sprintf("nfsd on %s listens for RDMA, but %s is %s", hostName(p.Host), port, port.State),
			Detail: listenerProvesNothing, Evidence: []facts.Source{port.Source}, Names: portNames(port),
		}
		if waiting >= 0 {
			f.Condition = condition.NoSubnetManager
		}
		p.Report(f)
		return
	}
}

func portNames(port topology.Port) diagnosis.Names {
	return diagnosis.Names{
		"device": port.Device.Name, "port": port.Number, "interface": port.Interface, "fabric": port.Fabric(),
	}
}

func checkAddresses(p *diagnosis.Pass, _ *facts.Server) {
	// Only a live run ties every port to its interface.
	if p.Host.Run == nil || len(p.Host.Devices) == 0 {
		return
	}
	for _, c := range unprovenClients(p) {
		own := interfaceWith(p.Host, c.address)
		if own == nil || own.IPoIB != nil || len(portsUnder(p.Host, own)) > 0 || c.probe().Connected() {
			continue
		}
		p.Report(diagnosis.Sighting{
			Title: fmt.Sprintf("%s is on %s of %s, which no RDMA device serves",
				c.address, own.Name, hostName(p.Host)),
			Evidence: []facts.Source{own.Source, c.source},
		})
	}
}
