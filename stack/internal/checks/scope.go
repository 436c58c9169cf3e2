package checks

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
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
	return slices.ContainsFunc(topology.Attachments(host), func(a topology.Attachment) bool { return a.Port != port && isActive(a.Port) })
}

func hasNoDevice(host *facts.Host) bool { return host.DeviceList != nil && len(host.Devices) == 0 }

func isActive(port topology.Port) bool { return port.State == facts.PortActive }

func overTCP(p *diagnosis.Pass) bool {
	return p.Target != nil && p.Target.Mount != nil && p.Target.Mount.Protocol != "" && !p.Target.Mount.OverRDMA()
}

// rdmaWorks reports whether a test of this run reached the target's server over RDMA.
func rdmaWorks(p *diagnosis.Pass) bool {
	return p.Proven(diagnosis.Reading) || p.Target != nil && p.Target.Probe != nil && p.Target.Probe.Connected()
}

// mountedOutside reports whether the target is an RDMA mount that a container was handed by its host.
// Such a mount uses the host's devices and routes, which cannot be seen from inside.
func mountedOutside(p *diagnosis.Pass) bool {
	return p.Target != nil && p.Target.Mount != nil && p.Target.Mount.OverRDMA() &&
		topology.Isolated(p.Host) && len(topology.Attachments(p.Host)) == 0
}

// reportUnreachable is reportObstacle for the lack of a device or a route.
func reportUnreachable(p *diagnosis.Pass, f diagnosis.Sighting) {
	if mountedOutside(p) {
		if p.Proven(diagnosis.Reading) || !tested(p.Host) {
			p.Skip("the mount was made outside this container, and uses the host's devices and routes (run this on the host)")
			return
		}
		f.Title = "The mount was made outside this container, whose own network does not reach the server over RDMA"
		f.Confidence, f.Suspicion = diagnosis.Possible, true
		f.Explanation = "A mount keeps the devices and routes of the place where it was made. They cannot be seen or tested from here."
		f.Fix = []string{"Run this on the host, or give the container the host's network and devices:  --network host --device /dev/infiniband"}
	}
	reportObstacle(p, f)
}

// reportObstacle reports something that should rule RDMA out. A passing test shows that it does not,
// and a mount over TCP does not depend on it.
func reportObstacle(p *diagnosis.Pass, f diagnosis.Sighting) {
	f.Suspicion = f.Suspicion || rdmaWorks(p)
	if overTCP(p) && f.Severity != diagnosis.Info {
		f.Severity = diagnosis.Warning
	}
	p.Report(f)
}

func inContainer(host *facts.Host) bool {
	return host.System.Container != nil && *host.System.Container
}

// few lists the first items of what may be hundreds.
func few(items []string) string {
	const most = 4
	if len(items) > most {
		items = append(slices.Clone(items[:most-1]), fmt.Sprintf("%d more", len(items)-most+1))
	}
	return diagnosis.List(items)
}

// isAre agrees with the number of items.
func isAre(items []string) string {
	if len(items) == 1 {
		return "is"
	}
	return "are"
}

// word quotes a name for a suggested command, or gives a placeholder where it is not known.
func word(name, placeholder string) string {
	if name == "" {
		return placeholder
	}
	return diagnosis.Shell(name)
}

// selectPort returns the options that point the InfiniBand tools at a port.
func selectPort(port topology.Port) string {
	if port.Device.Name == "" || strings.Contains(port.Device.Name, " ") || port.Number == 0 {
		return "" // the output of perfquery names only a LID
	}
	return fmt.Sprintf(" -C %s -P %d", diagnosis.Shell(port.Device.Name), port.Number)
}

func gigabits(rate float64) string { return strconv.FormatFloat(rate, 'f', -1, 64) + " Gb/s" }

func evidence(sources ...facts.Source) []facts.Source { return sources }
