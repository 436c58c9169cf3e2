package topology

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// IsDown reports whether an interface is known to be switched off or to have no carrier.
func IsDown(iface *facts.Interface) bool {
	return SwitchedOff(iface) || iface != nil && iface.Carrier != nil && !*iface.Carrier
}

// SwitchedOff reports whether an interface is known to be administratively down.
func SwitchedOff(iface *facts.Interface) bool { return iface != nil && iface.Up != nil && !*iface.Up }

// LinkState is "up", "administratively down", "no carrier" or "" for unknown.
func LinkState(iface *facts.Interface) string {
	switch {
	case SwitchedOff(iface):
		return "administratively down"
	case IsDown(iface):
		return "no carrier"
	case iface.Up != nil:
		return "up"
	}
	return ""
}

// Isolated reports whether the facts are those of another network namespace than the host's, or seem so.
// It sees the host's RDMA devices, but not the interfaces that belong to them.
func Isolated(host *facts.Host) bool {
	if host.System.Container == nil {
		return false // the list of interfaces may be partial
	}
	if host.System.HostNetwork != nil {
		return !*host.System.HostNetwork
	}
	isPhysical := func(iface facts.Interface) bool {
		return iface.Kind == "ipoib" || iface.Kind == "device" && iface.Name != "lo"
	}
	interfaces := host.Network.Interfaces
	return *host.System.Container || len(interfaces) > 0 && !slices.ContainsFunc(interfaces, isPhysical)
}

// ARPSetting returns the key in Network.Sysctls of an interface's setting. Like sysctl, it writes a
// dot in the name as a slash.
func ARPSetting(iface, setting string) string {
	return "net.ipv4.conf." + strings.ReplaceAll(iface, ".", "/") + "." + setting
}

// below returns the interfaces that may carry an interface's packets, those with a link first.
func below(host *facts.Host, iface *facts.Interface) []string {
	switch {
	case iface == nil:
		return nil
	case iface.Parent != "":
		return []string{iface.Parent}
	case iface.Bond != nil && iface.Bond.ActiveSlave != "":
		return []string{iface.Bond.ActiveSlave}
	}
	var members []string
	if iface.Bond != nil {
		members = iface.Bond.Slaves
	} else if iface.Kind == "bridge" || iface.Kind == "team" {
		for i := range host.Network.Interfaces {
			if other := &host.Network.Interfaces[i]; other.Master == iface.Name && other.Kind != "veth" {
				members = append(members, other.Name)
			}
		}
	}
	var up, down []string
	for _, name := range members {
		if IsDown(host.Interface(name)) {
			down = append(down, name)
		} else {
			up = append(up, name)
		}
	}
	return append(up, down...)
}

// chains returns every way down from an interface, the likeliest first.
func chains(host *facts.Host, above []string, name string) [][]string {
	const deepest, most = 8, 64 // damaged facts must not lead round in circles
	chain := append(slices.Clone(above), name)
	var all [][]string
	for _, lower := range below(host, host.Interface(name)) {
		if len(chain) < deepest && len(all) < most && !slices.Contains(chain, lower) {
			all = append(all, chains(host, chain, lower)...)
		}
	}
	if all == nil {
		return [][]string{chain}
	}
	return all
}

// PortUnder returns the RDMA port that serves an interface, and its address if one is given.
func PortUnder(host *facts.Host, name string, address netip.Addr) (Port, bool) {
	_, port := descend(host, name, address)
	return port, port.Port != nil
}

// descend returns the interfaces from name down to a port, and that port if there is one.
func descend(host *facts.Host, name string, address netip.Addr) ([]string, Port) {
	ports, ways := Ports(host), chains(host, nil, name)
	// The kernel goes by the GID table, so a port with a GID for the address is preferred.
	hasAddress := func(host *facts.Host, port Port, chain []string) bool {
		return address.IsValid() && serves(host, port, chain) && GIDFor(port.Port, address, name) != nil
	}
	tests := []func(*facts.Host, Port, []string) bool{hasAddress, serves, servesThroughGIDs, sharesFunction}
	if isVirtual(host.Interface(name)) && Isolated(host) {
		// A port that names eth0 may mean the host's, not the container's.
		hasGID := func(_ *facts.Host, port Port, _ []string) bool { return GIDFor(port.Port, address, name) != nil }
		tests = append(tests[:0], hasGID)
	}
	for _, chain := range ways {
		for _, matches := range tests {
			for _, port := range ports {
				if matches(host, port, chain) {
					return chain, port
				}
			}
		}
	}
	return ways[0], Port{}
}

// isVirtual reports whether an interface is neither an adapter's nor stacked on one that shows here.
func isVirtual(iface *facts.Interface) bool {
	return iface != nil && iface.Parent == "" && !slices.Contains([]string{"", "device", "ipoib", "bond"}, iface.Kind)
}

func serves(host *facts.Host, port Port, chain []string) bool {
	if port.Interface != "" && slices.Contains(chain, port.Interface) {
		return true
	}
	if port.GUID == "" || port.LinkLayer == facts.LinkEthernet {
		return false
	}
	lowest := host.Interface(chain[len(chain)-1])
	return lowest != nil && port.HasGUID(GUIDOf(lowest.HardwareAddress))
}

// servesThroughGIDs finds the one device of a hardware LAG, whichever slave is active. The device of a
// standby slave names the bond too, but only in its link-local GID.
func servesThroughGIDs(host *facts.Host, port Port, chain []string) bool {
	lowest := host.Interface(chain[len(chain)-1])
	sameCard := lowest != nil && lowest.PCIAddress != "" && Slot(lowest.PCIAddress) == Slot(port.Device.PCIAddress)
	return slices.ContainsFunc(port.GIDs, func(gid facts.GID) bool {
		return slices.Contains(chain, gid.Interface) &&
			(sameCard || port.Interface == "" || !strings.HasPrefix(gid.Value, "fe80:"))
	})
}

// Slot returns a PCI address without its function.
func Slot(address string) string {
	slot, _, _ := strings.Cut(address, ".")
	return slot
}

// sharesFunction matches by PCI address a port that does not name its interface.
func sharesFunction(host *facts.Host, port Port, chain []string) bool {
	lowest := host.Interface(chain[len(chain)-1])
	return port.Interface == "" && port.GUID == "" &&
		lowest != nil && lowest.PCIAddress != "" && lowest.PCIAddress == port.Device.PCIAddress
}

// Attachment is an interface that has an address and an RDMA port under it.
type Attachment struct {
	Interface *facts.Interface
	// Chain runs from Interface down to the port's own.
	Chain []string
	Port  Port
}

// Attachments returns the ways by which a host can be reached over RDMA.
func Attachments(host *facts.Host) []Attachment {
	var all []Attachment
	for i := range host.Network.Interfaces {
		iface := &host.Network.Interfaces[i]
		if addresses := Routable(iface); len(addresses) > 0 {
			if chain, port := descend(host, iface.Name, addresses[0].Addr()); port.Port != nil {
				all = append(all, Attachment{iface, chain, port})
			}
		}
	}
	return all
}

// Routable returns an interface's addresses without the link-local one that IPv6 gives to all.
func Routable(iface *facts.Interface) []netip.Prefix {
	return slices.DeleteFunc(slices.Clone(iface.Addresses), func(p netip.Prefix) bool {
		return p.Addr().Is6() && p.Addr().IsLinkLocalUnicast()
	})
}
