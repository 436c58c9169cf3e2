package condition

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

var CommandRefused = declare(spec{
	Code: "adapter.command-refused", Severity: warning, Confidence: possible,
	Summary: "The firmware refused a command of the driver",
	Explanation: "The driver or a program asked for something that this firmware does not support, or for " +
		"more than it has. One such line is often harmless. It matters if a connection or a registration failed " +
		"at the same time.",
	Fix: steps{
		do("Update the firmware to the release that the vendor pairs with this driver. The vendor can look a " +
			"syndrome up"),
		do("If a queue pair was refused, see the adapter's limits and the one on locked memory",
			"ibv_devinfo -v | grep max_; ulimit -l"),
	},
	CausedBy: causes{StartFailed},
})

var DMAMapping = declare(spec{
	Code:    "adapter.dma-mapping",
	Summary: "Memory could not be mapped for the adapter",
	Explanation: "The IOMMU or the bounce buffers (swiotlb) ran out of room, or the driver could not " +
		"register the pages.",
	Fix: steps{
		do("Look for IOMMU and swiotlb messages", "dmesg | grep -iE 'dmar|amd-vi|iommu|swiotlb'"),
		do("If the host needs no DMA isolation, boot with iommu=pt"),
	},
	CausedBy: causes{IOMMUContention, FirmwareFailure},
})

var DriverCrash = declare(spec{
	Code:    "adapter.driver-crash",
	Summary: "The kernel failed inside the RDMA driver",
	Explanation: "The stack trace runs through the adapter's driver or the RDMA core. That is a kernel " +
		"bug, or the driver's answer to a failing adapter.",
	Fix: withWaysRound(steps{findFirstLines, rebootAfterCrash, updateDriver},
		avoidRDMA.If(known("side")), reportToRDMA),
	CausedBy: causes{FirmwareFailure, RPCKernelCrash},
})

var _ = DriverCrash.Variant("warning", kernelWarning(updateDriver, reportToRDMA))

var _ = DriverCrash.Variant("hang", spec{
	Explanation: "The task waits inside the adapter's driver or the RDMA core. The adapter has stopped answering, " +
		"or it is a bug of the driver.",
	Fix: withWaysRound(steps{
		do("Look for the adapter's errors before it", "dmesg --level=err,warn | tail -50"),
		updateDriver,
		do("If the task stays blocked, only a reboot frees it"),
	}, reportToRDMA),
})

var DriverLeak = declare(spec{
	Code: "adapter.driver-leak", Severity: warning,
	Summary:     "The RDMA driver leaks memory",
	Explanation: leakExplanation,
	Fix:         steps{watchSlabs, do("Update the kernel or the vendor's driver"), reportToRDMA},
})

var DriverError = declare(spec{
	Code: "adapter.driver-error", Severity: warning, Confidence: possible, Symptom: true,
	Summary: "The RDMA driver logged an error",
	Explanation: "This program does not know the message. It may be harmless, and matters if trouble began at the " +
		"same time.",
	Fix: steps{
		do("Read the driver's lines around it, and compare the firmware and driver versions with the vendor's " +
			"list"),
	},
	CausedBy: causes{CommandRefused, TransportError},
})

var ExpectedDevice = declare(spec{
	Code: "adapter.expected-device", Confidence: certain, Symptom: true,
	Summary:     "A device that the site expects is absent",
	Explanation: "The adapter has failed, its driver is not loaded, or it has another name on this host.",
	Fix: steps{
		do("See whether the adapter is on the bus and has a driver", "lspci -k"),
		correctExpectFile,
	},
	CausedBy: causes{NoDevice, AdapterUnresponsive},
})

var correctExpectFile = do("If the host is right, correct the --expect file")

var ExpectedFirmware = declare(spec{
	Code: "adapter.expected-firmware", Severity: warning, Confidence: certain, Symptom: true,
	Summary: "An adapter's firmware is not the one that the site expects",
	Explanation: "A replaced card, or an update that waits for a power cycle, leaves a host on other " +
		"firmware than its neighbours.",
	Fix: steps{
		do("Install the site's firmware with the vendor's tool, and reset the adapter"),
		correctExpectFile,
	},
})

var FirmwareFailure = declare(spec{
	Code:    "adapter.firmware-failure",
	Summary: "The adapter's firmware failed or stopped answering",
	Explanation: "Every RDMA connection on the adapter is lost until it is reset, so mounts hang. The usual causes " +
		"are a firmware bug, heat, and a fault of the card or its PCIe slot.",
	Fix: steps{
		do("As root, see what it recorded",
			"devlink health dump show pci/{pci} reporter {reporter}").If(known("reporter")),
		do("If it has not recovered, reload the driver or reboot; if it stays dead, power the host off and on"),
		do("Update the firmware to the release that the vendor pairs with this driver. See which it runs",
			"grep . /sys/class/infiniband/*/fw_ver"),
		do("If it happens again, check the card's cooling and seating, and send these lines to the vendor"),
	},
	CausedBy: causes{AdapterOverheated, IOMMUFault, PCIError, AdapterPower, ToolQueueOverrun},
})

var FirmwareMismatch = declare(spec{
	Code:    "adapter.firmware-mismatch",
	Summary: "The adapter's firmware and its driver do not fit each other",
	Explanation: "The driver needs a feature or a setting that this firmware does not accept, so the adapter may " +
		"register no RDMA device. Either can be the older one.",
	Fix: steps{
		do("Update the adapter's firmware (an OEM card takes the OEM's image), or use the kernel or vendor's " +
			"driver that goes with it"),
	},
})

var _ = FirmwareMismatch.Variant("recovery-mode", spec{
	Explanation: "A firmware update was cut short, or the card's recovery jumper is set.",
	Fix:         steps{do("Burn the firmware for this exact card with flint or mstflint, and power the host off and on")},
})

var _ = FirmwareMismatch.Variant("file-missing", spec{
	Explanation: "The driver loads this adapter's firmware from a file at each start.",
	Fix: steps{
		do("Install the distribution's firmware package (linux-firmware), rebuild the initramfs and reboot"),
	},
})

var IOMMUContention = declare(spec{
	Code:    "adapter.iommu-contention",
	Summary: "CPUs are stuck in the IOMMU's address allocator",
	Explanation: "RDMA maps and unmaps every buffer for DMA. With the IOMMU translating, all CPUs wait for " +
		"one lock in its IOVA allocator or its flush queue, until the watchdog fires. The transport is only the " +
		"caller.",
	Fix: steps{
		do("Boot with iommu=pt (passthrough), which gives up the IOMMU's protection, or try a newer kernel"),
	},
})

var IOMMUFault = declare(spec{
	Code:    "adapter.iommu-fault",
	Summary: "The IOMMU refused the adapter's access to memory",
	Explanation: "The adapter used a DMA address that is not mapped for it. At start-up that is old " +
		"adapter firmware or a faulty BIOS table; under load it is a driver or transport bug that unmaps a buffer " +
		"too early.",
	Fix: steps{
		do("Update the adapter's firmware, the BIOS and the kernel"),
		do("To confirm, and as a workaround, boot with iommu=pt (on Arm, iommu.passthrough=1), which gives up the " +
			"IOMMU's protection"),
	},
})

var _ = IOMMUFault.Variant("bounce-buffers", spec{
	Explanation: "DMA goes through the software IOMMU, whose pool is too small for RDMA's long-lived mappings.",
	Fix: steps{
		do("Switch the hardware IOMMU on, in pass-through (iommu=pt), or enlarge the pool with swiotlb=262144"),
	},
})

var NoDevice = declare(spec{
	Code: "adapter.no-device", Confidence: certain,
	Summary: "The host has no RDMA device",
	Explanation: "There is no InfiniBand, RoCE or iWARP adapter, its driver is not loaded, or its firmware did not " +
		"start. A client's RDMA mount fails with \"Protocol error\". A server still accepts an RDMA listener, which " +
		"answers nobody. NFS over TCP works.",
	Fix: steps{
		lookOutsideContainer,
		do("If an adapter is fitted, see whether it has a driver",
			"lspci -k | grep -A3 -iE 'mellanox|infiniband|ethernet'"),
		do("See what that driver says of the firmware", "dmesg | grep -iE 'mlx|bnxt|rdma'"),
		do("Without an adapter, Soft-RoCE works on any Ethernet",
			"modprobe rdma_rxe && rdma link add rxe0 type rxe netdev {interface}"),
	},
	CausedBy: causes{
		FirmwareMismatch, AdapterResources, NoDriver, RDMADisabled, DriverNotLoaded, SoftDevice, NoProvider,
	},
})

var NoDeviceInContainer = NoDevice.Variant("container", mountedByHost)

var lookOutsideContainer = do("A container may hide the device: run this on the host too").If(known("container"))

// mountedByHost is for a mount that a container was given by its host.
var mountedByHost = spec{
	Confidence: possible,
	Explanation: "A mount keeps the devices and routes of the place where it was made. They cannot be seen or " +
		"tested from here.",
	Fix: steps{do("Run this on the host, or start the container with --network host --device /dev/infiniband")},
}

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
	CausedBy: causes{FirmwareMismatch, AdapterResources, StartFailed, MixedStacks, ModulesUnsigned, NotInstalled},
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

var AdapterOverheated = declare(spec{
	Code:    "adapter.overheated",
	Summary: "The adapter is too hot",
	Explanation: "These cards need the airflow of a server. Past its limit the firmware shuts the adapter " +
		"down.",
	Fix: steps{
		do("Give the card more airflow (fan speed, another slot, a fan on its heat sink), and power the host off " +
			"and on"),
	},
})

var PCIeErrors = declare(spec{
	Code: "adapter.pcie-errors", Severity: warning, Confidence: possible,
	Summary: "The adapter's PCIe link has had errors",
	Explanation: "Corrected errors cost only time, but many of them point to a bad contact, riser or slot. " +
		"An uncorrected one can reset the adapter. The counts run from boot, so they may be history.",
	Fix: steps{
		do("See when they happened", "journalctl -k | grep -i AER"),
		do("If they go on, reseat the adapter or try another slot, and switch ASPM off in the BIOS"),
	},
})

var PCIeLink = declare(spec{
	Code: "adapter.pcie-link", Severity: warning,
	Summary: "The adapter's PCIe link is narrower or slower than it should be",
	Explanation: "The slot has fewer lanes or an older generation than the adapter, or the link trained " +
		"down because of a bad contact. Everything works, but the PCIe link caps the bandwidth.",
	Fix: steps{
		do("Move the adapter to a slot with all its lanes wired, or reseat it"),
		do("In the BIOS, check the slot's speed and bifurcation"),
	},
})

var PCIeLinkByDesign = PCIeLink.Variant("by-design", spec{
	Severity: note, Fix: steps{},
	Explanation: "The adapter was built that way: its port is faster than its PCIe link.",
})

var PCIError = declare(spec{
	Code:    "adapter.pci-error",
	Summary: "The adapter's PCIe link fails",
	Explanation: "The host lost its connection to the card. The cause is the slot, a riser, power, heat or the card " +
		"itself, and not the network.",
	Fix: steps{
		do("See what happened first", "dmesg | grep -iE 'aer|pcie|temp|firmware'"),
		do("Power the host off (a reboot may not do), and reseat the card or move it to another slot"),
		do("Check its airflow, and update the BIOS and the adapter's firmware"),
		do("If it happens when idle, boot with pcie_aspm=off"),
	},
})

var AdapterPower = declare(spec{
	Code: "adapter.power", Severity: warning,
	Summary: "The PCIe slot gives the adapter too little power",
	Explanation: "The slot advertises less power than the card may draw. Many boards understate it and the " +
		"card works; with optical modules the firmware may power a port down.",
	Fix: steps{
		do("If a port stays down or drops under load, move the card to a 75 W slot, attach its auxiliary power, " +
			"or update the BIOS"),
	},
})

var RDMADisabled = declare(spec{
	Code: "adapter.rdma-disabled", Severity: warning,
	Summary: "RDMA is switched off in the adapter",
	Explanation: "The adapter works as a network card, but its firmware settings or its mode leave RDMA " +
		"out.",
	Fix: steps{
		do("Switch RDMA on in the adapter's firmware settings (the BIOS device menu, or the vendor's tool) and reboot"),
		do("If devlink shows enable_roce or enable_rdma as false, set it to true. Then reload the driver, which "+
			"takes the links down",
			"devlink dev reload pci/{pci}"),
	},
})

var AdapterRemoved = declare(spec{
	Code: "adapter.removed", Severity: warning,
	Summary: "The RDMA device was removed or reset while it was in use",
	Explanation: "The driver was unloaded, or it reset the adapter after a firmware or PCI error. Every " +
		"connection on it ended, and mounts wait until it is back.",
	Fix: steps{
		do("If nobody unloaded or restarted the driver, look for the adapter's errors at that time", "dmesg -T"),
		do("Next time, unmount before the driver is unloaded"),
	},
	CausedBy: causes{DriverCrash},
})

var AdapterResources = declare(spec{
	Code:    "adapter.resources",
	Summary: "The host does not give the adapter the PCI resources that it needs",
	Explanation: "The BIOS or the hypervisor assigned no memory window or interrupt to the adapter, so the " +
		"driver cannot use it.",
	Fix: steps{
		do("Switch on \"Above 4G decoding\" (and SR-IOV, if it is used) in the BIOS, or boot with pci=realloc"),
		do("Lower the number of virtual functions, or the BAR size, in the adapter's firmware"),
	},
})

var _ = AdapterResources.Variant("no-interrupts", spec{
	Fix: steps{
		do("Update the BIOS and the adapter's firmware. In a virtual machine, switch on interrupt remapping on its " +
			"host"),
	},
})

var AdapterRoutine = declare(spec{
	Code: "adapter.routine", Severity: note,
	Summary:     "A routine message or result about the adapter",
	Explanation: "This is a note, and no fault.",
})

var StartFailed = declare(spec{
	Code:    "adapter.start-failed",
	Summary: "The driver could not start the adapter",
	Explanation: "The driver gave up while it set the adapter up, so there is no RDMA device. The first " +
		"error before this line has the reason: most often firmware that does not fit the driver, or PCI " +
		"resources that the BIOS did not assign.",
	Fix: steps{
		do("Read the driver's lines from the start", "dmesg | grep -iE 'mlx|bnxt|irdma|hfi1|qed|cxgb|infiniband'"),
		do("Update the adapter's firmware and the kernel or driver, then power the host off and on"),
	},
	CausedBy: causes{FirmwareFailure, AdapterResources, FirmwareMismatch, AdapterPower},
})

var _ = StartFailed.Variant("virtual-function", spec{
	Explanation: "A virtual function starts only when the hypervisor's driver has set the adapter up, and is of a " +
		"release that fits the guest's.",
	Fix: steps{do("Read dmesg on the hypervisor, and use one driver release there and in the guest")},
})

var TransmitTimeout = declare(spec{
	Code:    "adapter.transmit-timeout",
	Summary: "The adapter stopped sending",
	Explanation: "A send queue made no progress. The adapter or its firmware hangs, an interrupt was lost, " +
		"or the fabric holds the port paused.",
	Fix: steps{
		do("Update the driver and the firmware"),
		do("Look for a pause storm", "ethtool -S {interface} | grep -i pause").On(roce, iwarp),
		do("Look for congestion (PortXmitWait)", "perfquery").On(infiniBand),
	},
	CausedBy: causes{FirmwareFailure},
})

var AdapterUnresponsive = declare(spec{
	Code:    "adapter.unresponsive",
	Summary: "An adapter or its driver does not answer",
	Explanation: "A call into the driver hangs or fails, where it normally returns at once. The firmware has " +
		"stopped, the adapter has dropped off the PCIe bus, the driver is stuck, or the host is starved of CPU.",
	Fix: steps{
		do("See what the driver says", "dmesg | nfsrdma-doctor analyze -"),
		do("Reload the driver, or reboot. If it happens again, check the adapter's cooling and update its firmware"),
	},
	CausedBy: causes{FirmwareFailure},
})

var TestStuck = AdapterUnresponsive.Variant("test-stuck", spec{
	Symptom: true,
})

var AdapterUnsupported = declare(spec{
	Code: "adapter.unsupported", Confidence: certain,
	Summary: "The RDMA device is of a kind that NFS cannot use",
	Explanation: "NFS needs reliable connections, fast memory registration (FRWR) and several gather entries for " +
		"each send, inside the kernel. Amazon's EFA and Cisco's usNIC serve only programs, and mthca cards have no " +
		"FRWR.",
	Fix: steps{do("Use another adapter, or mount with proto=tcp; nconnect=8 makes up some of the speed")},
})

var _ = FirmwareFailure.Variant("broadcom-roce", spec{
	Fix: steps{
		do("Update the adapter's firmware with Broadcom's tool, and power the host off and on. See which it runs",
			"devlink dev info"),
		do("If this host does not need RoCE, keep the driver out",
			"echo 'blacklist bnxt_re' > /etc/modprobe.d/bnxt_re.conf"),
	},
})

var _ = PCIError.Variant("corrected", spec{
	Explanation: "No data was lost, but many such errors mean a poor signal between the card and the board, and " +
		"cost bandwidth.",
	Fix: PCIeErrors.Fix,
})

var VFNoGUID = declare(spec{
	Code:        "adapter.vf-no-guid",
	Summary:     "An InfiniBand virtual function has no GUID",
	Explanation: "A virtual function starts with a GUID of zero, and the subnet manager cannot bring up such a port.",
	Fix:         virtualPortSteps,
})

var virtualPortSteps = steps{
	do("For a virtual function, set a GUID on the machine that owns the adapter, and rebind the function's driver",
		"ip link set PARENT vf NUMBER node_guid GUID port_guid GUID state auto"),
	do("Have the subnet manager support virtual ports (opensm: virt_enabled 2; on a switch: ib sm virt enable), and " +
		"restart it").If(notOmniPath),
}
