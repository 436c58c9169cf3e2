package checks

import (
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// NetworkManager takes an interface's addresses away when its link goes down, and so does the kernel
// with IPv6. The path of a mount then leads nowhere near the port that it used.

// lostAddress returns the address that a target was mounted from over RDMA, if no interface has it any
// more and the route has no RDMA port.
func lostAddress(host *facts.Host, target *facts.Target) (netip.Addr, bool) {
	if target == nil || target.Mount == nil || !target.Mount.OverRDMA() ||
		target.Path == nil || target.Path.Device != "" {
		return netip.Addr{}, false
	}
	address := target.Mount.ClientAddress.WithZone("")
	known := address.IsValid() && !address.IsUnspecified()
	return address, known && topology.HolderOf(host, address) == nil && !topology.Isolated(host)
}

// mayOwnLostAddress reports whether a port that is not working is the likeliest owner of a lost address.
func mayOwnLostAddress(host *facts.Host, target *facts.Target, port topology.Port) bool {
	_, lost := lostAddress(host, target)
	return lost && !hasAddress(host, port) && len(unaddressedInterfaces(host)) == 0 &&
		!slices.ContainsFunc(host.PCI, func(f facts.PCIDevice) bool {
			return f.FabricOnly && lacksDevice(host, &f) && awaitsOwnDriver(&f)
		})
}

// unaddressedInterfaces returns the uppermost interfaces of active ports that have no address.
func unaddressedInterfaces(host *facts.Host) (found []*facts.Interface) {
	all := host.Network.Interfaces
	for i, iface := range all {
		isParent := func(upper facts.Interface) bool { return upper.Parent == iface.Name }
		if iface.Master != "" || len(topology.Routable(&iface)) > 0 || slices.ContainsFunc(all, isParent) {
			continue
		}
		if port, ok := topology.PortUnder(host, iface.Name, netip.Addr{}); ok && isActive(port) {
			found = append(found, &all[i])
		}
	}
	return found
}

// nameLostAddress points the steps that restore an address at the interface that should have it.
func nameLostAddress(host *facts.Host, address netip.Addr, names diagnosis.Names) {
	candidates := unaddressedInterfaces(host)
	names["lost_address"] = address
	mark(names, "switched_off", slices.ContainsFunc(candidates, topology.SwitchedOff))
	if len(candidates) == 1 {
		names["rdma_interface"] = candidates[0].Name
	}
}
