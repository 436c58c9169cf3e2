package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

var adapterChecks = []diagnosis.Check{noDevice, noDriver, unsupported, virtualFunction}

var noDevice = diagnosis.Check{
	For: condition.NoDevice, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		if !hasNoDevice(p.Host) {
			vouchForDevices(p)
			return
		}
		f := diagnosis.Sighting{Evidence: evidence(*p.Host.DeviceList), Names: diagnosis.Names{}}
		if p.Target == nil && p.Host.Server != nil {
			if servesRDMA(p.Host.Server) {
				return // the server's checks report it, with the listener
			}
			f.Severity = diagnosis.Warning
		}
		if path := pathOf(p); path != nil && len(path.Interfaces) > 0 && !path.Local {
			f.Names["interface"] = path.Interfaces[len(path.Interfaces)-1]
		}
		switch {
		case topology.PlainTCPClient(p.Host):
			f.Condition = condition.NoDeviceNeeded
			f.Title = fmt.Sprintf("There is no RDMA adapter here, so NFS runs over TCP: %s",
				units.Plural(len(p.Host.Mounts), "mount"))
		case devicesHidden(p.Host):
			f.Condition = condition.NoDeviceGiven
			f.Title = "This container was given no RDMA device, and the host's are hidden (netns exclusive)"
			f.Evidence = append(f.Evidence, facts.Source{Name: "rdma system show", Text: "netns exclusive"})
		case inContainer(p.Host) && (p.Host.System.HostNetwork == nil || outsideHostNetwork(p.Host)):
			f.Title, f.Names["container"] = "This container sees no RDMA device", true
		}
		reportUnreachable(p, f, condition.NoDeviceInContainer)
	},
}

func vouchForDevices(p *diagnosis.Pass) {
	for _, d := range devicesInScope(p) {
		// Counters alone, as perfquery prints them, say nothing of an adapter.
		identity := cmp.Or(d.Driver, d.Firmware, d.Model, d.NodeGUID, drivers.OfDevice(d).Module)
		if d.Unresponsive == nil && identity != "" {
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
	For: condition.NoDriver, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		_, served := pathPort(p)
		if served && p.Proven(diagnosis.Connecting) || devicesHidden(p.Host) {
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
				// Its IPoIB interface is gone too, so the route may have moved to another adapter.
				f.Severity, f.Confidence = diagnosis.Warning, diagnosis.Possible
				f.Suspicion = p.Target == nil || served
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
			reportRDMAOnly(p, f)
		}
	},
}

func servesRDMA(server *facts.Server) bool {
	return slices.ContainsFunc(server.Listeners, func(l facts.Listener) bool { return l.Protocol == "rdma" })
}

// lacksDevice reports whether the function is known to have no driver, or no RDMA device.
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
	rdma := drivers.OfDriver(driver).Module
	module := moduleOf(host, rdma)
	f := diagnosis.Sighting{
		Title:    fmt.Sprintf("%s has the driver %s but no RDMA device", name, driver),
		Evidence: evidence(function.Source), Names: diagnosis.Names{"pci": function.Address, "module": rdma},
	}
	mark(f.Names, "container", inContainer(host))
	switch {
	case driver == "":
		f.Condition, f.Title = condition.DriverUnbound, name+" has no driver"
	case rdma == "":
		f.Condition = condition.DriverForGuest
		f.Title = fmt.Sprintf("%s is bound to %s, which offers no RDMA device", name, driver)
	case isRunning(module):
		f.Title += ", although " + rdma + " is loaded"
		f.Names["loaded"] = true
	case module.State == facts.ModuleMissing:
		f.Title += ": this kernel lacks " + rdma
		f.Condition, f.Evidence = condition.DriverAbsent, append(f.Evidence, module.Source)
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
	For: condition.AdapterUnsupported, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		devices := devicesInScope(p)
		usable := func(d *facts.Device) bool { return !drivers.OfDevice(d).NoKernelVerbs }
		if len(devices) == 0 || slices.ContainsFunc(devices, usable) {
			return
		}
		d := devices[0]
		reportRDMAOnly(p, diagnosis.Sighting{
			Title:    fmt.Sprintf("%s (%s) cannot carry NFS", d.Name, drivers.OfDevice(d).Label),
			Evidence: evidence(d.Source),
		})
	},
}

var virtualFunction = diagnosis.Check{
	For: condition.VFNoGUID, Weight: unlessConnects,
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
				guid := facts.Source{Name: d.Source.Name, Text: "node_guid " + d.NodeGUID}
				reportRDMAOnly(p, diagnosis.Sighting{
					Title:    fmt.Sprintf("%s is a virtual function whose GUID was never set", d.Name),
					Evidence: evidence(function.Source, guid),
				})
			}
		}
	},
}
