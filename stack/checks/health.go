package checks

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var healthChecks = []diagnosis.Check{unresponsive, firmwareHealth}

var unresponsive = diagnosis.Check{
	For: condition.AdapterUnresponsive, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		port, onPath := pathPort(p)
		othersWork := slices.ContainsFunc(topology.Ports(p.Host), isActive)
		for i := range p.Host.Devices {
			d := &p.Host.Devices[i]
			if d.Unresponsive == nil {
				continue
			}
			f := diagnosis.Sighting{
				Title: d.Name + " answers a query with an error", Evidence: evidence(*d.Unresponsive),
			}
			if d.Blocked {
				f.Title = d.Name + " does not answer: a query of it hangs"
			}
			if onPath && d != port.Device {
				f.Title += " (not on this mount's path)"
				f.Suspicion = true
				// A query that hangs can hold a lock that connects on other adapters need.
				if offEveryPath(p.Host, d.PCIAddress) && !probeFailed(p) {
					f.Severity = diagnosis.Info
				}
			} else if !onPath && othersWork && !d.Blocked {
				f.Suspicion = true
			}
			reportRDMAOnly(p, f)
		}
		reportBlockedKernel(p)
	},
}

// reportBlockedKernel covers the reads that hung and belong to no one RDMA device.
func reportBlockedKernel(p *diagnosis.Pass) {
	if slices.ContainsFunc(p.Host.Devices, func(d facts.Device) bool { return d.Blocked }) {
		return
	}
	for _, gap := range p.Host.Gaps {
		layer := diagnosis.Layer(gap.Layer)
		if gap.Blocked && (layer == diagnosis.Adapter || layer == diagnosis.Verbs || layer == diagnosis.Network) {
			p.Report(diagnosis.Sighting{
				Title: "The kernel hangs when asked about " + gap.What, Confidence: diagnosis.Possible, Suspicion: true,
				Evidence: evidence(facts.Source{Name: gap.What, Text: gap.Reason}),
			})
		}
	}
}

var firmwareHealth = diagnosis.Check{
	For: condition.FirmwareFailure, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		for _, function := range functionsInScope(p) {
			for _, r := range function.Health {
				name := nameFunction(p.Host, function)
				f := diagnosis.Sighting{
					Evidence: evidence(r.Source), Names: diagnosis.Names{"pci": function.Address, "reporter": r.Name},
				}
				switch {
				case r.Failed:
					f.Title = fmt.Sprintf("The firmware of %s has failed and not recovered (%s)", name, r.Name)
					// mlx5's "fw" reporter has no recovery, so it stays failed after a mere warning.
					f.Suspicion = r.Name != "fw_fatal" && hasActivePort(p.Host, function)
				case r.Errors > 0:
					f.Title = fmt.Sprintf("The firmware of %s has reported errors since boot (%s: %d)",
						name, r.Name, r.Errors)
					f.Suspicion = true
				default:
					p.Clear("%s: %s is healthy", function.Address, r.Name)
					continue
				}
				reportRDMAOnly(p, f)
			}
		}
	},
}

// offEveryPath reports whether a client's targets all have sound paths, and none leads through the function's card,
// be it as an idle slave of a bond.
func offEveryPath(host *facts.Host, address string) bool {
	if address == "" || judgesAllPorts(host) {
		return false
	}
	onCard := func(other string) bool { return topology.Slot(other) == topology.Slot(address) }
	mayUse := func(rail facts.Rail) bool {
		path := rail.Path
		if path == nil || path.RouteError != "" || path.Detour != "" {
			return true
		}
		device := host.Device(path.Device)
		if device == nil || device.Slots > 1 || onCard(device.PCIAddress) {
			return true
		}
		return slices.ContainsFunc(host.Network.Interfaces, func(iface facts.Interface) bool {
			used := slices.Contains(path.Interfaces, iface.Name) || slices.Contains(path.Interfaces, iface.Master)
			return used && onCard(iface.PCIAddress)
		})
	}
	return !slices.ContainsFunc(host.Targets, func(t facts.Target) bool {
		return slices.ContainsFunc(t.AllRails(), mayUse)
	})
}

func functionAt(host *facts.Host, address string) *facts.PCIDevice {
	for i := range host.PCI {
		if address != "" && host.PCI[i].Address == address {
			return &host.PCI[i]
		}
	}
	return nil
}

// functionsInScope returns the PCI functions of the devices in scope, or all where text does not tie
// the two together.
func functionsInScope(p *diagnosis.Pass) []*facts.PCIDevice {
	var functions []*facts.PCIDevice
	for _, d := range devicesInScope(p) {
		if function := functionAt(p.Host, d.PCIAddress); function != nil {
			functions = append(functions, function)
		}
	}
	if _, onPath := pathPort(p); functions == nil && !onPath {
		for i := range p.Host.PCI {
			functions = append(functions, &p.Host.PCI[i])
		}
	}
	return functions
}

func portsOn(host *facts.Host, function *facts.PCIDevice) (ports []topology.Port) {
	for i := range host.Devices {
		if d := &host.Devices[i]; d.PCIAddress != "" && d.PCIAddress == function.Address {
			for j := range d.Ports {
				ports = append(ports, topology.Port{Port: &d.Ports[j], Device: d})
			}
		}
	}
	return ports
}

func hasActivePort(host *facts.Host, function *facts.PCIDevice) bool {
	return slices.ContainsFunc(portsOn(host, function), isActive)
}

func nameFunction(host *facts.Host, function *facts.PCIDevice) string {
	if ports := portsOn(host, function); len(ports) > 0 {
		return fmt.Sprintf("%s (%s)", ports[0].Device.Name, function.Address)
	}
	if function.Address == "" {
		return "the adapter"
	}
	return function.Address
}
