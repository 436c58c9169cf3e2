package checks

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// pathOf returns the target's path, or nil.
func pathOf(p *diagnosis.Pass) *facts.Path {
	if p.Target == nil {
		return nil
	}
	return p.Target.Path
}

// pathPort returns the port that the target's path leads to.
func pathPort(p *diagnosis.Pass) (topology.Port, bool) {
	if path := pathOf(p); path != nil && path.Device != "" {
		if port := p.Host.Port(path.Device, path.Port); port != nil {
			return topology.Port{Port: port, Device: p.Host.Device(path.Device)}, true
		}
	}
	return topology.Port{}, false
}

// pathFunction returns the RDMA-capable PCI function at the bottom of the target's path, or nil.
func pathFunction(p *diagnosis.Pass) *facts.PCIDevice {
	if path := pathOf(p); path != nil && len(path.Interfaces) > 0 {
		if lowest := p.Host.Interface(path.Interfaces[len(path.Interfaces)-1]); lowest != nil {
			return functionAt(p.Host, lowest.PCIAddress)
		}
	}
	return nil
}

// routed reports whether the target's path leads through a router.
func routed(p *diagnosis.Pass) bool { return pathOf(p) != nil && pathOf(p).Gateway.IsValid() }

// portsInScope returns the path's port or, where no path names one, all of them.
func portsInScope(p *diagnosis.Pass) []topology.Port {
	if port, ok := pathPort(p); ok {
		return []topology.Port{port}
	}
	return topology.Ports(p.Host)
}

// devicesInScope is portsInScope for devices.
func devicesInScope(p *diagnosis.Pass) []*facts.Device {
	if port, ok := pathPort(p); ok {
		return []*facts.Device{port.Device}
	}
	all := make([]*facts.Device, len(p.Host.Devices))
	for i := range all {
		all[i] = &p.Host.Devices[i]
	}
	return all
}

// attachmentsInScope returns the path's interfaces and port or, without a target, every such pair.
func attachmentsInScope(p *diagnosis.Pass) []topology.Attachment {
	if p.Target == nil {
		return topology.Attachments(p.Host)
	}
	if port, ok := pathPort(p); ok && len(p.Target.Path.Interfaces) > 0 {
		chain := p.Target.Path.Interfaces
		if top := p.Host.Interface(chain[0]); top != nil {
			return []topology.Attachment{{Interface: top, Chain: chain, Port: port}}
		}
	}
	return nil
}

// hasOtherPort reports whether another active port has an address, and so may be the one meant for NFS.
func hasOtherPort(host *facts.Host, port topology.Port) bool {
	return slices.ContainsFunc(topology.Attachments(host), func(a topology.Attachment) bool {
		return a.Port != port && isActive(a.Port)
	})
}

// probeFailed reports whether the target was probed and RDMA did not reach its server.
func probeFailed(p *diagnosis.Pass) bool {
	return p.Target != nil && p.Target.Probe != nil && p.Target.Probe.NotRun == "" && !p.Proven(diagnosis.Connecting)
}

// judgesAllPorts is true of a server, and of a host with no target.
func judgesAllPorts(host *facts.Host) bool { return len(host.Targets) == 0 || host.Server != nil }

func hasNoDevice(host *facts.Host) bool { return host.DeviceList != nil && len(host.Devices) == 0 }

func isActive(port topology.Port) bool { return port.State == facts.PortActive }

func overTCP(p *diagnosis.Pass) bool {
	return p.Target != nil && p.Target.Mount != nil && p.Target.Mount.Protocol != "" && !p.Target.Mount.OverRDMA()
}
