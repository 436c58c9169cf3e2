package stack_test

import (
	"syscall"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

// withoutDevices leaves the PCI driver given bound to every RDMA function, and takes the RDMA driver away.
func withoutDevices(driver, module string) func(*fixture.Host) {
	return func(h *fixture.Host) {
		for _, a := range h.Adapters[1:] {
			a.Driver, a.Device = driver, ""
		}
		h.Module(module).Loaded = false
	}
}

func health(reporter facts.HealthReporter) func(*facts.Host) {
	return func(h *facts.Host) { h.PCI[0].Health = []facts.HealthReporter{reporter} }
}

func TestAdapterFaults(t *testing.T) {
	run(t, []scenario{
		{name: "no adapter", host: fixture.New, verdict: "fault adapter.no-device", says: "no RDMA device.*rxe netdev eno1"},
		{
			name: "no PCI driver", host: fixture.InfiniBand, change: withoutDevices("", "mlx5_ib"),
			verdict: "fault adapter.no-driver", says: "0000:3b:00.0 .*has no driver",
		},
		{
			name: "mlx5_ib is not loaded", host: fixture.BondedRoCE, change: withoutDevices("mlx5_core", "mlx5_ib"),
			verdict: "fault adapter.no-driver", says: "modprobe mlx5_ib",
		},
		{
			name: "mlx4_ib is not loaded", host: fixture.TwoAdapters, change: withoutDevices("mlx4_core", "mlx4_ib"),
			verdict: "fault adapter.no-driver", says: "modprobe mlx4_ib",
		},
		{
			name: "RDMA is off in Broadcom's firmware", host: fixture.Broadcom,
			change:  func(h *fixture.Host) { h.Adapters[1].Device, h.Adapters[2].Device = "", "" },
			verdict: "fault adapter.no-driver", says: "0000:5e:00.0.*although bnxt_re is loaded.*firmware set-up",
		},
		{
			name: "irdma is not installed", host: fixture.Intel,
			change: func(h *fixture.Host) {
				withoutDevices("ice", "irdma")(h)
				h.Module("irdma").File = ""
			},
			verdict: "fault adapter.no-driver", says: "lacks irdma",
		},
		{
			name: "the only adapter is bound to vfio", host: fixture.Intel, change: withoutDevices("vfio-pci", "irdma"),
			verdict: "fault adapter.no-driver", says: "vfio-pci.*driverctl",
		},
		{
			name: "the storage adapter has failed beside one that works", host: fixture.InfiniBand,
			change: func(h *fixture.Host) {
				secondFabric(h)
				h.Adapter("mlx5_0").Device = ""
			},
			verdict: "fault adapter.no-driver", says: "0000:3b:00.0.*dmesg",
		},
		{
			name: "a narrow PCIe link", host: fixture.InfiniBand, change: func(h *fixture.Host) { h.Adapter("mlx5_0").Link.Width = 8 },
			verdict: "warning adapter.pcie-link", says: "16 GT/s x8, not 16 GT/s x16: 126 Gb/s for a port of 200",
		},
		{
			name: "a slow PCIe link", host: fixture.TwoAdapters, change: func(h *fixture.Host) { h.Adapter("mlx4_0").Link.Speed = 5 },
			verdict: "warning adapter.pcie-link", says: "32 Gb/s for a port of 56",
		},
		{name: "a slow PCIe link off the path", host: fixture.TwoAdapters, change: func(h *fixture.Host) { h.Adapter("mlx4_1").Link.Speed = 5 }},
		{
			name: "a fatal PCIe error", host: fixture.Broadcom, change: func(h *fixture.Host) { h.Adapter("bnxt_re0").Fatal = 1 },
			verdict: "warning adapter.pcie-errors", says: "bnxt_re0.* 1 fatal",
		},
		{
			name: "many corrected PCIe errors", host: fixture.Intel, change: func(h *fixture.Host) { h.Adapters[1].Correctable = 52000 },
			verdict: "warning adapter.pcie-errors", says: "52000 corrected",
		},
		{
			name: "off the bus", host: fixture.Intel,
			change: func(h *fixture.Host) {
				h.Adapters[1].Link, h.Interface("ens3f0").Unplugged = fixture.Link{Width: 63}, true
			},
			verdict: "fault adapter.pci-error", says: "0000:17:00.0",
		},
		{
			name: "another card is off the bus", host: fixture.InfiniBand, notes: "adapter.pci-error network.arp-flux port.degraded",
			change: func(h *fixture.Host) {
				secondFabric(h)
				h.Adapter("mlx5_2").Link = fixture.Link{Width: 63}
			},
		},
		{
			name: "a standby slave's card is off the bus", host: fixture.TwoAdapters, verdict: "fault adapter.pci-error",
			change: func(h *fixture.Host) { h.Adapter("mlx4_1").Link = fixture.Link{Width: 63} },
		},
		{
			name: "another card does not answer", host: fixture.InfiniBand, change: secondFabric, notes: "adapter.unresponsive network.arp-flux port.degraded",
			live: func(h *facts.Host) { h.Device("mlx5_2").Unresponsive = &facts.Source{Text: "input/output error"} },
		},
		{
			name: "dead firmware", host: fixture.InfiniBand, change: func(h *fixture.Host) { h.Port("mlx5_0", 1).Unplug() },
			live:    health(facts.HealthReporter{Name: "fw_fatal", Failed: true, Errors: 1}),
			verdict: "fault adapter.firmware-failure", says: "devlink health dump show pci/0000:3b:00.0 reporter fw_fatal",
		},
		{
			name: "firmware that recovered", host: fixture.InfiniBand, live: health(facts.HealthReporter{Name: "fw_fatal", Errors: 2, Recoveries: 2}),
			verdict: "warning adapter.firmware-failure", says: "since boot",
		},
		{
			name: "a guest's virtual function without a GUID", host: fixture.New,
			change: func(h *fixture.Host) {
				function := h.AddInfiniBand(fixture.ConnectX6VF, "0000:00:07.0", "mlx5_0", "", "ib0")
				function.GUID = 0
				function.Ports[0].Unplug()
				h.Interface("ib0").Addresses = []string{"192.0.2.2/24"}
			},
			verdict: "fault adapter.vf-no-guid", says: "node_guid GUID",
		},
		{
			name: "EFA", host: unmounted(fixture.Intel), live: func(h *facts.Host) { h.Devices[0].Driver = "efa" },
			verdict: "fault adapter.unsupported", says: "proto=tcp",
		},
	})
}

// vendorStack replaces the RDMA modules, but for rpcrdma, as MLNX_OFED and DOCA do.
func vendorStack(h *fixture.Host) {
	h.Modules = append(h.Modules, &fixture.Module{Name: "mlx_compat", Loaded: true, Size: 69632}, &fixture.Module{Name: "xprtrdma"})
	for _, name := range []string{"mlx_compat", "xprtrdma", "ib_core", "rdma_cm", "ib_uverbs", "mlx5_core", "mlx5_ib"} {
		h.Module(name).File = "updates/dkms/" + name + ".ko"
	}
}

// stub installs the vendor's empty rpcrdma, and loads it if it has a size.
func stub(size int) func(*fixture.Host) {
	return func(h *fixture.Host) {
		vendorStack(h)
		*h.Module("rpcrdma") = fixture.Module{
			Name: "rpcrdma", File: "updates/dkms/rpcrdma.ko", Description: "rpcrdma dummy kernel module",
			Loaded: size > 0, Size: size, Uses: []string{"mlx_compat"},
		}
	}
}

func TestModuleFaults(t *testing.T) {
	host := unmounted(fixture.InfiniBand)
	unloaded := func(file, content string) func(*fixture.Host) {
		return func(h *fixture.Host) { h.Module("rpcrdma").Loaded, h.Files[file] = false, content }
	}
	run(t, []scenario{
		{
			name: "missing", host: host, change: func(h *fixture.Host) { *h.Module("rpcrdma") = fixture.Module{} },
			verdict: "fault modules.rpcrdma-missing", says: "6.1.0-28-amd64 has no file.*linux-modules-extra",
		},
		{
			name: "missing from a vendor's stack", host: host,
			change: func(h *fixture.Host) {
				vendorStack(h)
				*h.Module("rpcrdma") = fixture.Module{}
			},
			verdict: "fault modules.rpcrdma-missing", says: "for it\nWith MLNX_OFED",
		},
		{
			name: "forbidden by modprobe.d", host: host, change: unloaded("etc/modprobe.d/cis.conf", "install rpcrdma /bin/false"),
			verdict: "fault modules.rpcrdma-missing", says: "/etc/modprobe.d/cis.conf",
		},
		{
			name: "forbidden at boot", host: host, change: unloaded("proc/cmdline", "ro module_blacklist=nouveau,rpcrdma"),
			verdict: "fault modules.rpcrdma-missing", says: "/proc/cmdline",
		},
		{name: "a stub on disk", host: host, change: stub(0), verdict: "fault modules.rpcrdma-stub", says: "mlnx-nfsrdma"},
		{name: "a loaded stub", host: host, change: stub(16384), verdict: "fault modules.rpcrdma-stub"},
		{name: "a loaded stub with 64 KiB pages", host: host, change: stub(196608), verdict: "fault modules.rpcrdma-stub"},
		{
			name: "the kernel's rpcrdma on a vendor's core", host: host,
			change: func(h *fixture.Host) {
				vendorStack(h)
				h.Module("rpcrdma").Loaded = false
			},
			verdict: "fault modules.mixed-stacks", says: "OFED or DOCA",
		},
	})
}

// userSpace gives every device a node that opens, and then applies a change.
func userSpace(change func(h *facts.Host, v *facts.Verbs)) func(*facts.Host) {
	return func(h *facts.Host) {
		h.Verbs = &facts.Verbs{Memlock: new(int64(-1)), ListSource: &facts.Source{Name: "libibverbs"}}
		for i, d := range h.Devices {
			h.Verbs.Listed = append(h.Verbs.Listed, d.Name)
			h.Verbs.Nodes = append(h.Verbs.Nodes, facts.VerbsNode{Device: d.Name, Path: "/dev/infiniband/uverbs" + string(rune('0'+i))})
		}
		change(h, h.Verbs)
	}
}

func TestVerbsFaults(t *testing.T) {
	contained := func(h *fixture.Host) { h.Files[".dockerenv"] = "" }
	refuse := func(node int, errno syscall.Errno) func(*facts.Host) {
		return userSpace(func(_ *facts.Host, v *facts.Verbs) { v.Nodes[node].Errno = int(errno) })
	}
	unlistFirst := userSpace(func(_ *facts.Host, v *facts.Verbs) { v.Listed = v.Listed[1:] })
	run(t, []scenario{
		{
			name: "a container without the node", host: fixture.InfiniBand, change: contained, live: refuse(0, syscall.ENOENT),
			verdict: "warning verbs.no-device-node", says: "uverbs0 does not exist in this container.*--device",
		},
		{
			name: "a container's device filter", host: fixture.InfiniBand, change: contained, live: refuse(0, syscall.EPERM),
			verdict: "warning verbs.no-device-node", says: "may not open.*--device",
		},
		{name: "a container with one of two devices", host: unmounted(fixture.InfiniBand), change: contained, live: refuse(1, syscall.ENOENT)},
		{name: "no provider", host: fixture.Broadcom, live: unlistFirst, verdict: "warning verbs.no-provider", says: "bnxt_re0"},
		{
			name: "no provider for the board's adapter", host: server(fixture.InfiniBand), change: managementBond, live: unlistFirst,
			notes: "network.bond-no-lag verbs.no-provider",
		},
		{
			name: "memlock", host: fixture.Intel, live: userSpace(func(_ *facts.Host, v *facts.Verbs) { *v.Memlock = 64 << 10 }),
			verdict: "warning verbs.memlock", says: "65,536 bytes",
		},
	})
}
