package programs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/adapters"
)

// Settle draws the conclusions that need the output of several programs. It may add hosts.
func Settle(hosts []*facts.Host) []*facts.Host {
	var settled []*facts.Host
	for _, host := range hosts {
		tieInterfacesToPorts(host)
		joinStatistics(host)
		adapters.JoinWalks(host)
		settled = append(append(settled, host), otherMachines(host)...)
	}
	return settled
}

// tieInterfacesToPorts goes by the link-local address, which the kernel makes of the port's GUID or MAC address.
// It is all that ties them together in the output of ifconfig.
func tieInterfacesToPorts(host *facts.Host) {
	// The first byte differs by a flipped bit.
	const compared = 14
	owners := map[string]string{}
	for _, iface := range host.Network.Interfaces {
		for _, prefix := range iface.Addresses {
			if a := prefix.Addr(); a.Is6() && a.IsLinkLocalUnicast() && iface.Parent == "" && iface.Bond == nil &&
				!strings.Contains(iface.Name, ".") {
				owners[fmt.Sprintf("%x", a.AsSlice()[16-compared/2:])] = iface.Name
			}
		}
	}
	for _, device := range host.Devices {
		for i := range device.Ports {
			port := &device.Ports[i]
			port.Interface = cmp.Or(port.Interface, owners[port.GUID[max(len(port.GUID)-compared, 0):]])
		}
	}
}

// joinStatistics moves what ethtool -S showed to the interface's RDMA port, where that is known.
func joinStatistics(host *facts.Host) {
	owners := map[string]*facts.Port{}
	for _, device := range host.Devices {
		for i := range device.Ports {
			if port := &device.Ports[i]; port.Interface != "" &&
				device.Name != adapters.InterfacePrefix+port.Interface {
				owners[adapters.InterfacePrefix+port.Interface] = port
			}
		}
	}
	host.Devices = slices.DeleteFunc(host.Devices, func(device facts.Device) bool {
		owner := owners[device.Name]
		if owner == nil {
			return false
		}
		for _, port := range device.Ports {
			owner.Counters = joined(owner.Counters, port.Counters)
			owner.CounterChanges = joined(owner.CounterChanges, port.CounterChanges)
			owner.CounterSources = joined(owner.CounterSources, port.CounterSources)
		}
		return true
	})
}

func joined[M ~map[string]V, V any](into, from M) M {
	if into == nil {
		return from
	}
	maps.Copy(into, from)
	return into
}

// otherMachines takes out the devices of the further machines whose output was pasted with nothing to say
// so. A name that comes again starts one: the parsers keep both devices only if their GUIDs differ.
func otherMachines(host *facts.Host) []*facts.Host {
	var others []*facts.Host
	devices, owner := host.Devices, host
	host.Devices = nil
	for _, device := range devices {
		if device.Name != "" &&
			slices.ContainsFunc(owner.Devices, func(d facts.Device) bool { return d.Name == device.Name }) {
			owner = &facts.Host{Name: fmt.Sprintf("host at %s:%d", device.Source.Name, device.Source.Line)}
			others = append(others, owner)
		}
		owner.Devices = append(owner.Devices, device)
	}
	return others
}
