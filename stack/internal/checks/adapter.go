package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/drivers"
)

var noDevice = diagnosis.Check{
	For: condition.NoDevice,
	Run: func(p *diagnosis.Pass) {
		if !hasNoDevice(p.Host) {
			vouchForDevices(p)
			return
		}
		f := diagnosis.Sighting{Evidence: evidence(*p.Host.DeviceList)}
		if p.Target == nil && p.Host.Server != nil {
			if servesRDMA(p.Host.Server) {
				return // adapter.server-no-device says what that means for the listener
			}
			f.Severity = diagnosis.Warning
		}
		if path := pathOf(p); path != nil && len(path.Interfaces) > 0 && !path.Local {
			f.Fix = noDeviceFix(diagnosis.Shell(path.Interfaces[len(path.Interfaces)-1]))
		}
		if inContainer(p.Host) {
			f.Title = "This container sees no RDMA device"
			f.Fix = append([]string{"The host may have one that is hidden from here: run this on the host too."}, noDeviceFix("INTERFACE")...)
		}
		reportUnreachable(p, f)
	},
}

func noDeviceFix(iface string) []string {
	return []string{
		"If an adapter is fitted, see whether it has a driver:  lspci -k | grep -A3 -iE 'mellanox|infiniband|ethernet'",
		"See what that driver says of the firmware:  dmesg | grep -iE 'mlx|bnxt|rdma'",
		"Without an adapter, Soft-RoCE works on any Ethernet:  modprobe rdma_rxe && rdma link add rxe0 type rxe netdev " + iface,
	}
}

func vouchForDevices(p *diagnosis.Pass) {
	for _, d := range devicesInScope(p) {
		// Counters alone, as perfquery prints them, say nothing of an adapter.
		if d.Unresponsive == nil && (d.Driver != "" || d.Firmware != "" || d.Model != "" || d.NodeGUID != "" || drivers.OfDevice(d).Module != "") {
			p.Vouch("%s", describeDevice(d))
		}
	}
}

func describeDevice(d *facts.Device) string {
	family := drivers.OfDevice(d)
	parts := []string{d.Name, cmp.Or(d.Model, family.Label)}
	if d.Firmware != "" && !family.Software {
		parts = append(parts, "firmware "+d.Firmware)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

var noDriver = diagnosis.Check{
	For: condition.NoDriver,
	Run: func(p *diagnosis.Pass) {
		_, served := pathPort(p)
		if served && rdmaWorks(p) {
			return
		}
		for i := range p.Host.PCI {
			function := &p.Host.PCI[i]
			if !lacksDevice(p.Host, function) {
				continue
			}
			f := describeMissingDriver(p.Host, function)
			switch {
			case function.FabricOnly && len(p.Host.Devices) > 0 && awaitsOwnDriver(function):
				// With it went its IPoIB interface, so the route may have fallen to another adapter.
				f.Severity, f.Confidence, f.Suspicion = diagnosis.Warning, diagnosis.Possible, p.Target == nil || served
			case served:
				continue
			case carriesPath(p, function):
			case len(p.Host.Devices) == 0:
				// An Ethernet adapter that merely could do RDMA is no fault of a server that offers only TCP.
				if p.Target == nil && p.Host.Server != nil && !servesRDMA(p.Host.Server) {
					f.Severity = diagnosis.Info
				}
			case *function.Driver == "" && !function.VirtualFunction:
				f.Severity, f.Suspicion = diagnosis.Warning, true
			default:
				continue // an adapter that is used for plain Ethernet, or belongs to a guest
			}
			reportObstacle(p, f)
		}
	},
}

func servesRDMA(server *facts.Server) bool {
	return slices.ContainsFunc(server.Listeners, func(l facts.Listener) bool { return l.Protocol == "rdma" })
}

// lacksDevice needs either no driver, or proof that no RDMA device sits on the function.
func lacksDevice(host *facts.Host, function *facts.PCIDevice) bool {
	switch {
	case function.Driver == nil:
		return false
	case *function.Driver == "":
		return true
	}
	return host.DeviceList != nil && !slices.ContainsFunc(host.Devices, func(d facts.Device) bool {
		return d.PCIAddress == function.Address || d.PCIAddress == "" && !drivers.OfDevice(&d).Software
	})
}

// awaitsOwnDriver is false for a function that belongs to a guest, or is kept for one.
func awaitsOwnDriver(function *facts.PCIDevice) bool {
	return !function.VirtualFunction && (*function.Driver == "" || drivers.OfDriver(*function.Driver).Module != "")
}

func carriesPath(p *diagnosis.Pass, function *facts.PCIDevice) bool {
	if pathFunction(p) != function {
		return false
	}
	// With an RDMA network at hand, a route through a router or a plain Ethernet adapter is the likelier mistake.
	plain := drivers.OfDriver(*function.Driver).Ethernet && len(topology.Attachments(p.Host)) > 0
	return len(p.Host.Devices) == 0 || !routed(p) && !plain
}

func describeMissingDriver(host *facts.Host, function *facts.PCIDevice) diagnosis.Sighting {
	name, driver := describeFunction(function), *function.Driver
	log := "See what the kernel said of it (firmware, power, resources):  dmesg | grep -F " + word(function.Address, "ADDRESS")
	f := diagnosis.Sighting{Evidence: evidence(function.Source)}
	family := drivers.OfDriver(driver)
	switch {
	case driver == "":
		f.Title = name + " has no driver"
		f.Fix = []string{log, "Find its module in the line \"Kernel modules\", and load it:  lspci -k -s " + word(function.Address, "ADDRESS")}
	case family.Module == "":
		f.Title = fmt.Sprintf("%s is bound to %s, which offers no RDMA device", name, driver)
		f.Fix = []string{"If it is not meant for a guest, give it back to its own driver:  driverctl unset-override " + word(function.Address, "ADDRESS")}
	default:
		f.Title = fmt.Sprintf("%s has the driver %s but no RDMA device", name, driver)
		switch module := moduleOf(host, family.Module); module.State {
		case facts.ModuleLoaded, facts.ModuleBuiltIn:
			f.Title += ", although " + family.Module + " is loaded"
		case facts.ModuleMissing:
			f.Title += ": this kernel lacks " + family.Module
			f.Fix = []string{"Install the package that has " + family.Module + " (linux-modules-extra or kernel-modules-extra), or the vendor's driver."}
			f.Evidence = append(f.Evidence, module.Source)
		default:
			f.Fix = []string{"Load the RDMA driver:  modprobe " + family.Module}
		}
		if family.Enable != "" {
			f.Fix = append(f.Fix, family.Enable)
		}
		f.Fix = append(f.Fix, log)
	}
	if inContainer(host) {
		f.Fix = append([]string{"In a container the device may exist and be hidden: run this on the host too."}, f.Fix...)
	}
	return f
}

func describeFunction(function *facts.PCIDevice) string {
	name := strings.TrimSpace("The adapter " + function.Address)
	if function.Description != "" {
		name += " (" + function.Description + ")"
	}
	return name
}

var unsupported = diagnosis.Check{
	For: condition.AdapterUnsupported,
	Run: func(p *diagnosis.Pass) {
		devices := devicesInScope(p)
		if len(devices) == 0 || slices.ContainsFunc(devices, func(d *facts.Device) bool { return !drivers.OfDevice(d).NoKernelVerbs }) {
			return
		}
		d := devices[0]
		reportObstacle(p, diagnosis.Sighting{
			Title: fmt.Sprintf("%s (%s) cannot carry NFS", d.Name, drivers.OfDevice(d).Label), Evidence: evidence(d.Source),
		})
	},
}

var virtualFunction = diagnosis.Check{
	For: condition.VFNoGUID,
	Run: func(p *diagnosis.Pass) {
		ports := portsInScope(p)
		if slices.ContainsFunc(ports, isActive) {
			return
		}
		for _, port := range ports {
			d := port.Device
			function := functionAt(p.Host, d.PCIAddress)
			zero := d.NodeGUID != "" && strings.Trim(d.NodeGUID, "0x:") == ""
			// A zero GUID on a physical adapter is damaged firmware, which is another matter.
			if zero && port.LinkLayer == facts.LinkInfiniBand && function != nil && function.VirtualFunction {
				reportObstacle(p, diagnosis.Sighting{
					Title:    fmt.Sprintf("%s is a virtual function whose GUID was never set", d.Name),
					Evidence: evidence(function.Source, facts.Source{Name: d.Source.Name, Text: "node_guid " + d.NodeGUID}),
				})
			}
		}
	},
}
