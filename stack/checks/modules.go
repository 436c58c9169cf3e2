package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// moduleOf returns a module with no state if it was not observed.
func moduleOf(host *facts.Host, name string) facts.Module {
	if host.Modules == nil {
		return facts.Module{}
	}
	return host.Modules.ByName[name]
}

func isRunning(m facts.Module) bool {
	return m.State == facts.ModuleLoaded || m.State == facts.ModuleBuiltIn
}

// transportModule returns rpcrdma or, on a kernel that still has two modules in its place, one of those.
func transportModule(host *facts.Host) (string, facts.Module) {
	// Vendors' stacks keep the old names as empty modules beside rpcrdma.
	if current := moduleOf(host, "rpcrdma"); !isRunning(current) && current.State != facts.ModuleLoadable {
		for _, name := range []string{"xprtrdma", "svcrdma"} {
			if old := moduleOf(host, name); isRunning(old) || old.State == facts.ModuleLoadable && !old.OutOfTree {
				return name, old
			}
		}
	}
	return "rpcrdma", moduleOf(host, "rpcrdma")
}

var modulesChecks = []diagnosis.Check{rpcrdmaMissing, rpcrdmaStub, mixedStacks, driverNotLoaded}

var rpcrdmaMissing = diagnosis.Check{
	For: condition.RPCRDMAMissing, Weight: unlessReads,
	Run: func(p *diagnosis.Pass) {
		name, module := transportModule(p.Host)
		switch {
		case isStub(p.Host, module):
		case module.Forbidden != nil:
			reportRDMAOnly(p, diagnosis.Sighting{
				Condition: condition.RPCRDMAForbidden, Title: "rpcrdma is installed, but a setting forbids loading it",
				Evidence: evidence(*module.Forbidden), Names: diagnosis.Names{"file": module.Forbidden.Name},
			})
		case module.State == facts.ModuleMissing:
			core, kernel := moduleOf(p.Host, "ib_core"), cmp.Or(p.Host.System.Kernel, "in use")
			vendor := core.OutOfTree || p.Host.System.OFED != ""
			names := diagnosis.Names{"no_file": true}
			mark(names, "vendor_stack", vendor)
			mark(names, "inbox_stack", !vendor && core.State != "" && p.Host.Run != nil)
			reportRDMAOnly(p, diagnosis.Sighting{
				Title:    "The module rpcrdma is not loaded, and kernel " + kernel + " has no file for it",
				Evidence: evidence(module.Source), Names: names,
			})
		case isRunning(module):
			p.Vouch("%s", strings.Join(append(driverModules(p), name+origin(p.Host, module)), ", "))
		case module.State == facts.ModuleLoadable:
			p.Vouch("%s", strings.Join(append(driverModules(p), name+" loads on demand"), ", "))
		case p.Host.Modules != nil && p.Host.Modules.Complete:
			p.Skip("rpcrdma is not loaded, and whether a mount could load it is not known (try modprobe -n -v rpcrdma)")
		}
	},
}

func driverModules(p *diagnosis.Pass) (names []string) {
	for _, d := range devicesInScope(p) {
		if name := drivers.OfDevice(d).Module; isRunning(moduleOf(p.Host, name)) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func origin(host *facts.Host, module facts.Module) string {
	switch {
	case module.State == facts.ModuleBuiltIn:
		return " (built in)"
	case module.OutOfTree:
		return " (" + vendorStack(host) + ")"
	}
	return ""
}

func vendorStack(host *facts.Host) string {
	compat := moduleOf(host, "mlx_compat")
	if host.System.OFED == "" && (isRunning(compat) || compat.State == facts.ModuleLoadable) {
		return "OFED or DOCA"
	}
	return cmp.Or(strings.TrimSuffix(host.System.OFED, ":"), "a vendor's stack")
}

// isStub knows a vendor's empty rpcrdma by its description, by its size (the real one has never been under
// 40 KB), or by its not using ib_core, which tells where large pages hide the size.
func isStub(host *facts.Host, module facts.Module) bool {
	const stubSize = 32 << 10
	users := moduleOf(host, "ib_core").UsedBy
	ignoresCore := module.OutOfTree && len(users) > 0 && !slices.Contains(users, "rpcrdma")
	return strings.Contains(strings.ToLower(module.Description), "dummy") ||
		module.State == facts.ModuleLoaded && (ignoresCore || module.Size > 0 && module.Size < stubSize)
}

var rpcrdmaStub = diagnosis.Check{
	For: condition.RPCRDMAStub, Weight: unlessReads,
	Run: func(p *diagnosis.Pass) {
		module := moduleOf(p.Host, "rpcrdma")
		if !isStub(p.Host, module) {
			return
		}
		f := diagnosis.Sighting{Evidence: evidence(module.Source)}
		if module.Description != "" {
			f.Confidence = diagnosis.Certain
			described := facts.Source{Name: cmp.Or(module.File, "modinfo"), Text: module.Description}
			f.Evidence = append(f.Evidence, described)
		}
		reportRDMAOnly(p, f)
	},
}

var mixedStacks = diagnosis.Check{
	For: condition.MixedStacks, Weight: unlessReads,
	Run: func(p *diagnosis.Pass) {
		core, transport := moduleOf(p.Host, "ib_core"), moduleOf(p.Host, "rpcrdma")
		if core.OutOfTree && transport.State == facts.ModuleLoadable && transport.File != "" && !transport.OutOfTree {
			reportRDMAOnly(p, diagnosis.Sighting{
				Title:    "rpcrdma is the kernel's own, but ib_core comes from " + vendorStack(p.Host),
				Evidence: evidence(core.Source, transport.Source),
			})
		}
	},
}

var driverNotLoaded = diagnosis.Check{
	For: condition.DriverNotLoaded, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		// With a PCI device's driver in view, adapter.no-driver says it better.
		driverSeen := slices.ContainsFunc(p.Host.PCI, func(f facts.PCIDevice) bool { return f.Driver != nil })
		if len(p.Host.Devices) > 0 || driverSeen {
			return
		}
		// Only Mellanox's base drivers: the others run plenty of adapters that have no RDMA.
		for _, name := range []string{"mlx4_core", "mlx5_core"} {
			base, rdma := moduleOf(p.Host, name), drivers.OfDriver(name).Module
			rdmaLoaded := slices.Contains(base.UsedBy, rdma) || isRunning(moduleOf(p.Host, rdma))
			if base.State == facts.ModuleLoaded && !rdmaLoaded {
				p.Report(diagnosis.Sighting{
					Title:    fmt.Sprintf("%s is loaded and %s is not, so the adapter has no RDMA device", name, rdma),
					Evidence: evidence(base.Source), Names: diagnosis.Names{"module": rdma},
				})
			}
		}
	},
}
