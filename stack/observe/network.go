package observe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/kernel"
)

const netClass = "sys/class/net"

func (o *observer) network() {
	var gids []facts.GID
	for _, port := range topology.Ports(o.host) {
		gids = append(gids, port.GIDs...)
	}
	o.host.Network, _ = attempt(o, diagnosis.Network, "network interfaces", func(root hostfs.Dir) facts.Network {
		network, ok := askKernel(root)
		if !ok {
			network = networkFromFiles(root, gids)
		}
		completeInterfaces(root, &network)
		return network
	})
}

// askKernel fails for a copy, and in a sandbox that forbids netlink.
func askKernel(root hostfs.Dir) (facts.Network, bool) {
	if !root.Live() {
		return facts.Network{}, false
	}
	root.Doing("the kernel's list of interfaces")
	interfaces, neighbours, err := kernel.Interfaces()
	return facts.Network{Interfaces: interfaces, Neighbours: neighbours}, err == nil
}

// completeInterfaces adds what comes from files, live or not.
func completeInterfaces(root hostfs.Dir, network *facts.Network) {
	class, settings := root.Sub(netClass), root.Sub("proc/sys/net/ipv4/conf")
	readARPSettings(settings, "all", network)
	for i := range network.Interfaces {
		iface := &network.Interfaces[i]
		iface.Source = class.Source(iface.Name, describeInterface(iface))
		if iface.Kind == "veth" { // a container host has thousands
			continue
		}
		dir := class.Sub(iface.Name)
		iface.PCIAddress = pciAddressOf(dir)
		if iface.Kind == "ipoib" {
			iface.IPoIB = &facts.IPoIB{Mode: dir.Text("mode"), PKey: uint16(dir.Number("pkey"))}
		}
		if len(iface.Addresses) > 0 {
			readARPSettings(settings, iface.Name, network)
		}
		if iface.Bond != nil && iface.Bond.Slaves == nil {
			for _, other := range network.Interfaces {
				if other.Master == iface.Name {
					iface.Bond.Slaves = append(iface.Bond.Slaves, other.Name)
				}
			}
		}
	}
	// A large subnet has thousands of neighbours, and only those that did not answer are judged live.
	const plenty = 256
	if len(network.Neighbours) > plenty {
		network.Neighbours = slices.DeleteFunc(network.Neighbours, func(n facts.Neighbour) bool {
			return n.State != "FAILED"
		})
	}
}

// readARPSettings does not use procfs, which takes the dot in a VLAN's name for a separator.
func readARPSettings(settings hostfs.Dir, name string, network *facts.Network) {
	dir := settings.Sub(name)
	for _, setting := range []string{"arp_ignore", "arp_filter", "rp_filter"} {
		if value := dir.Int(setting); value != nil {
			if network.Sysctls == nil {
				network.Sysctls = map[string]int{}
			}
			network.Sysctls[topology.ARPSetting(name, setting)] = *value
		}
	}
}

func describeInterface(iface *facts.Interface) string {
	var parts []string
	if state := topology.LinkState(iface); state != "" {
		parts = append(parts, state)
	}
	if iface.MTU > 0 {
		parts = append(parts, fmt.Sprint("mtu ", iface.MTU))
	}
	for _, address := range iface.Addresses {
		if !address.Addr().IsLinkLocalUnicast() {
			parts = append(parts, address.String())
		}
	}
	return strings.Join(parts, ", ")
}
