package condition

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

var NoDriver = declare(spec{
	Code:    "adapter.no-driver",
	Summary: "An RDMA adapter is fitted, but no driver has made an RDMA device of it",
	Explanation: "An adapter needs two modules: one that binds to the PCI device, and one that registers " +
		"the RDMA device on top. One of them is not loaded or gave up, or RDMA is switched off in the adapter's " +
		"firmware.",
	Fix: steps{
		lookOutsideContainer,
		do("Load the RDMA driver", "modprobe {module}").If(unknown("loaded")),
		do("See that enable_roce, or enable_iwarp, is true", "devlink dev param show").If(forModule("mlx5_ib",
			"irdma")),
		do("Broadcom often ships with RDMA off: enable it in the adapter's firmware set-up").If(forModule("bnxt_re")),
		readAdapterLog,
	},
	CausedBy: causes{
		FirmwareMismatch, AdapterResources, StartFailed, MixedStacks, ModulesUnsigned, NotInstalled,
	},
})

var DriverUnbound = NoDriver.Variant("unbound", spec{
	Fix: steps{
		lookOutsideContainer,
		readAdapterLog,
		do("Find its module in the line \"Kernel modules\", and load it", "lspci -k -s {pci}"),
	},
})

var DriverForGuest = NoDriver.Variant("other-driver", spec{
	Fix: steps{
		do("If it is not meant for a guest, give it back to its own driver", "driverctl unset-override {pci}"),
	},
})

var DriverAbsent = NoDriver.Variant("not-installed", spec{
	Fix: steps{
		do("Install the package that has {module} (linux-modules-extra or kernel-modules-extra), or the vendor's " +
			"driver"),
	},
})

var readAdapterLog = do("See what the kernel said of it (firmware, power, resources)", "dmesg | grep -F {pci}")

func forModule(modules ...string) func(diagnosis.Scene) bool {
	return func(s diagnosis.Scene) bool { return slices.Contains(modules, s.Names.Get("module")) }
}
