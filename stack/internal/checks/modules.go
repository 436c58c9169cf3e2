package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/drivers"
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

// reportTransport reports a fault of the kernel's transport. The product's own client does without it,
// so only a mount over RDMA speaks against the finding.
func reportTransport(p *diagnosis.Pass, f diagnosis.Sighting) {
	f.Suspicion = p.Proven(diagnosis.Reading)
	if overTCP(p) {
		f.Severity = diagnosis.Warning
	}
	p.Report(f)
}

const (
	inboxTransportStep = "Install or reinstall the running kernel's modules (Ubuntu: linux-modules-extra-$(uname -r)), " +
		"or boot the kernel whose modules are installed."
	vendorTransportStep = "With MLNX_OFED or DOCA, install its NFS/RDMA package (mlnx-nfsrdma-dkms or kmod-mlnx-nfsrdma; " +
		"mlnxofedinstall --with-nfsrdma), or go back to the distribution's inbox drivers."
	loadTransportStep = "Load it:  modprobe rpcrdma"
)

// installTransport returns the steps for the stack that the host has, or nil if that was not seen.
func installTransport(host *facts.Host) []string {
	switch core := moduleOf(host, "ib_core"); {
	case core.OutOfTree || host.System.OFED != "":
		return []string{vendorTransportStep, loadTransportStep}
	case core.State != "" && host.Run != nil:
		return []string{inboxTransportStep, loadTransportStep}
	}
	return nil
}

var rpcrdmaMissing = diagnosis.Check{
	For: condition.RPCRDMAMissing,
	Run: func(p *diagnosis.Pass) {
		name, module := transportModule(p.Host)
		switch {
		case isStub(p.Host, module):
		case module.Forbidden != nil:
			reportTransport(p, diagnosis.Sighting{
				Title: "rpcrdma is installed, but a setting forbids loading it", Evidence: evidence(*module.Forbidden),
				Fix: []string{"Remove the setting in " + module.Forbidden.Name + " (modules_disabled lasts until a reboot).", loadTransportStep},
			})
		case module.State == facts.ModuleMissing:
			reportTransport(p, diagnosis.Sighting{
				Title:    "The module rpcrdma is not loaded, and kernel " + cmp.Or(p.Host.System.Kernel, "in use") + " has no file for it",
				Evidence: evidence(module.Source), Fix: installTransport(p.Host),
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
	if compat := moduleOf(host, "mlx_compat"); host.System.OFED == "" && compat.State != "" && compat.State != facts.ModuleMissing && compat.State != facts.ModuleNotLoaded {
		return "OFED or DOCA"
	}
	return cmp.Or(strings.TrimSuffix(host.System.OFED, ":"), "a vendor's stack")
}

// isStub goes by what the stub says of itself or by its size: it is a few pages, and the real module
// has never been under 40 KB. Where pages are large, it gives itself away by not using the RDMA core.
func isStub(host *facts.Host, module facts.Module) bool {
	const stubSize = 32 << 10
	users := moduleOf(host, "ib_core").UsedBy
	return strings.Contains(strings.ToLower(module.Description), "dummy") ||
		module.State == facts.ModuleLoaded && module.OutOfTree && len(users) > 0 && !slices.Contains(users, "rpcrdma") ||
		module.State == facts.ModuleLoaded && module.Size > 0 && module.Size < stubSize
}

var rpcrdmaStub = diagnosis.Check{
	For: condition.RPCRDMAStub,
	Run: func(p *diagnosis.Pass) {
		module := moduleOf(p.Host, "rpcrdma")
		if !isStub(p.Host, module) {
			return
		}
		f := diagnosis.Sighting{Evidence: evidence(module.Source)}
		if module.Description != "" {
			f.Confidence = diagnosis.Certain
			f.Evidence = append(f.Evidence, facts.Source{Name: cmp.Or(module.File, "modinfo"), Text: module.Description})
		}
		reportTransport(p, f)
	},
}

var mixedStacks = diagnosis.Check{
	For: condition.MixedStacks,
	Run: func(p *diagnosis.Pass) {
		core, transport := moduleOf(p.Host, "ib_core"), moduleOf(p.Host, "rpcrdma")
		if core.OutOfTree && transport.State == facts.ModuleLoadable && transport.File != "" && !transport.OutOfTree {
			reportTransport(p, diagnosis.Sighting{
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
		if len(p.Host.Devices) > 0 || slices.ContainsFunc(p.Host.PCI, func(f facts.PCIDevice) bool { return f.Driver != nil }) {
			return
		}
		// Only Mellanox's base drivers: the others run plenty of adapters that have no RDMA.
		for _, name := range []string{"mlx4_core", "mlx5_core"} {
			base, rdma := moduleOf(p.Host, name), drivers.OfDriver(name).Module
			if base.State == facts.ModuleLoaded && !slices.Contains(base.UsedBy, rdma) && !isRunning(moduleOf(p.Host, rdma)) {
				p.Report(diagnosis.Sighting{
					Title: fmt.Sprintf("%s is loaded and %s is not, so the adapter has no RDMA device", name, rdma), Evidence: evidence(base.Source),
					Fix: []string{"Load it:  modprobe " + rdma, "Install rdma-core, so that it is loaded at boot."},
				})
			}
		}
	},
}
