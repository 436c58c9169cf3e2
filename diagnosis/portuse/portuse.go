// Package portuse lists a host's RDMA ports with the use that is made of them.
package portuse

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Port is a port with its surroundings.
type Port struct {
	*facts.Port
	Device *facts.Device
	// Path is that of the first target that leads through the port, or nil.
	Path *facts.Path
	// Carrier is the interface whose MTU counts: the route's, or else the port's own. It may be nil.
	Carrier *facts.Interface
	// InUse says that a target leads through the port or, if none leads through any, that it is active.
	InUse bool
}

func (p Port) String() string { return fmt.Sprintf("%s port %d", p.Device.Name, p.Number) }

// Of returns every port of the host.
func Of(host *facts.Host) (ports []Port) {
	routed := slices.ContainsFunc(host.Targets, func(t facts.Target) bool {
		return slices.ContainsFunc(t.Paths(), func(path *facts.Path) bool { return path.Device != "" })
	})
	for i := range host.Devices {
		device := &host.Devices[i]
		for j := range device.Ports {
			p := Port{Port: &device.Ports[j], Device: device}
			p.Path, p.Carrier = host.PathThrough(device.Name, p.Number), host.Interface(p.Interface)
			if p.Path != nil && len(p.Path.Interfaces) > 0 {
				p.Carrier = host.Interface(p.Path.Interfaces[0])
			}
			p.InUse = p.Path != nil || !routed && p.State == facts.PortActive
			ports = append(ports, p)
		}
	}
	return ports
}
