package checks

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
)

// consequencesOfADeadAdapter are the findings that follow when an adapter stops.
var consequencesOfADeadAdapter = []string{"port.*", "network.interface-down", "network.no-*", "network.route-not-rdma"}

var unresponsive = diagnosis.Check{
	For: condition.AdapterUnresponsive,
	Run: func(p *diagnosis.Pass) {
		port, onPath := pathPort(p)
		othersWork := slices.ContainsFunc(topology.Ports(p.Host), isActive)
		for i := range p.Host.Devices {
			d := &p.Host.Devices[i]
			if d.Unresponsive == nil {
				continue
			}
			f := diagnosis.Sighting{Title: d.Name + " answers a query with an error", Evidence: evidence(*d.Unresponsive)}
			if d.Blocked {
				f.Title = d.Name + " does not answer: a query of it hangs"
			}
			if onPath && d != port.Device {
				f.Title += " (not on this mount's path)"
				f.Suspicion = true
			} else if !onPath && othersWork && !d.Blocked {
				f.Suspicion = true
			}
			reportObstacle(p, f)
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
		if gap.Blocked && slices.Contains([]diagnosis.Layer{diagnosis.Adapter, diagnosis.Verbs, diagnosis.Network}, diagnosis.Layer(gap.Layer)) {
			p.Report(diagnosis.Sighting{
				Title: "The kernel hangs when asked about " + gap.What, Confidence: diagnosis.Possible, Suspicion: true,
				Evidence: evidence(facts.Source{Name: gap.What, Text: gap.Reason}),
			})
		}
	}
}

var firmwareHealth = diagnosis.Check{
	For: condition.FirmwareFailure,
	Run: func(p *diagnosis.Pass) {
		for _, function := range functionsInScope(p) {
			for _, r := range function.Health {
				f := diagnosis.Sighting{
					Evidence: evidence(r.Source),
					Fix: []string{
						fmt.Sprintf("As root, see what it recorded:  devlink health dump show %s reporter %s",
							diagnosis.Shell("pci/"+function.Address), diagnosis.Shell(r.Name)),
						"Check the adapter's cooling and update its firmware. If it has not recovered, reload the driver or reboot.",
					},
				}
				switch {
				case r.Failed:
					f.Title = fmt.Sprintf("The firmware of %s has failed and not recovered (%s)", nameFunction(p.Host, function), r.Name)
					// mlx5's "fw" reporter has no recovery, so it stays failed after a mere warning.
					f.Suspicion = r.Name != "fw_fatal" && hasActivePort(p.Host, function)
				case r.Errors > 0:
					f.Title = fmt.Sprintf("The firmware of %s has reported errors since boot (%s: %d)", nameFunction(p.Host, function), r.Name, r.Errors)
					f.Suspicion = true
				default:
					p.Clear("%s: %s is healthy", function.Address, r.Name)
					continue
				}
				reportObstacle(p, f)
			}
		}
	},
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
