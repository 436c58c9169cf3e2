package checks

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
)

// NetworkManager takes an interface's addresses away when its link goes down, and so does the kernel
// with IPv6. The path of a mount then leads nowhere near the port that it used.

// lostAddress returns the address that a target was mounted from over RDMA, if no interface has it any
// more and the route has no RDMA port.
func lostAddress(host *facts.Host, target *facts.Target) (netip.Addr, bool) {
	if target == nil || target.Mount == nil || !target.Mount.OverRDMA() || target.Path == nil || target.Path.Device != "" {
		return netip.Addr{}, false
	}
	address := target.Mount.ClientAddress.WithZone("")
	return address, address.IsValid() && !address.IsUnspecified() && topology.HolderOf(host, address) == nil && !topology.Isolated(host)
}

// mayHaveCarried reports whether a port that is not working is the likeliest owner of a lost address.
func mayHaveCarried(host *facts.Host, target *facts.Target, port topology.Port) bool {
	_, lost := lostAddress(host, target)
	return lost && !hasAddress(host, port) && len(vacantInterfaces(host)) == 0 &&
		!slices.ContainsFunc(host.PCI, func(f facts.PCIDevice) bool { return f.FabricOnly && lacksDevice(host, &f) && awaitsOwnDriver(&f) })
}

// vacantInterfaces returns the uppermost interfaces of active ports that have no address.
func vacantInterfaces(host *facts.Host) (vacant []*facts.Interface) {
	all := host.Network.Interfaces
	for i, iface := range all {
		if iface.Master != "" || len(topology.Routable(&iface)) > 0 || slices.ContainsFunc(all, func(upper facts.Interface) bool { return upper.Parent == iface.Name }) {
			continue
		}
		if port, ok := topology.PortUnder(host, iface.Name, netip.Addr{}); ok && isActive(port) {
			vacant = append(vacant, &all[i])
		}
	}
	return vacant
}

func restoreSteps(host *facts.Host, address netip.Addr) []string {
	seen := fmt.Sprintf("The mount was made from %v, which is on no working interface now. ", address)
	vacant, name := vacantInterfaces(host), "INTERFACE"
	if len(vacant) == 1 {
		name = diagnosis.Shell(vacant[0].Name)
	}
	give := fmt.Sprintf("ip addr add %v/BITS dev %s", address.WithZone(""), name)
	if slices.ContainsFunc(vacant, topology.SwitchedOff) {
		return []string{seen + "Bring its interface up:  ip link set " + name + " up", "If the address does not come back with it:  " + give}
	}
	return []string{seen + "Give it back:  " + give}
}
