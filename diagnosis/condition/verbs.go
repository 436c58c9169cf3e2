package condition

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

var CreateFailed = declare(spec{
	Code: "verbs.create-failed", Confidence: possible,
	Summary: "A program cannot create or set up its queues",
	Explanation: "No traffic was tried. The queues exceed the memlock limit, the device does not support the " +
		"depth, inline size, connection type or posting API, or the provider library does not match the kernel's " +
		"driver.",
	Fix: steps{
		do("Check the limit on locked memory, which should be unlimited", "ulimit -l"),
		do("Ask for less (perftest: -t 16 -I 0 --use_old_post_send), within the device's limits", "ibv_devinfo -v"),
		matchVerbsLibraries,
	},
	CausedBy: causes{NoProvider, OpenFailed, VerbsMemlock, NeedsRDMACM},
})

var matchVerbsLibraries = do("Take the programs, the verbs libraries and the kernel's driver from one source, "+
	"the distribution's rdma-core or one OFED release", "modinfo -n ib_uverbs", `ldd "$(command -v ibv_devinfo)"`)

var LibraryMismatch = OpenFailed.Variant("library-mismatch", spec{
	Summary:     "A program cannot load its RDMA library",
	Explanation: "The library is missing, or it and the program come from different releases of rdma-core or OFED.",
	Fix:         steps{matchVerbsLibraries},
})

var NoManagementPort = OpenFailed.Variant("management-port", spec{
	Severity: warning, Confidence: possible,
	Summary: "A program cannot open an InfiniBand management port",
	Explanation: "It needs root's permission, the ib_umad module and an InfiniBand port whose link is up. RoCE and " +
		"iWARP ports and most virtual functions have no management port.",
	Fix: steps{
		do("Look at the link layer and the state of the ports", "ibstat"),
		do("Load the module, and run it as root, naming the device and port with -C and -P", "modprobe ib_umad"),
	},
})

var VerbsLoopback = declare(spec{
	Code: "verbs.loopback", Severity: warning, Confidence: possible, Symptom: true,
	Summary: "This host cannot exchange RDMA messages with itself",
	Explanation: "The test never leaves the adapter, so the fault is in this host's libraries, driver or " +
		"adapter, unless the adapter is set not to loop traffic back.",
	Fix: steps{
		do("Look for the driver's complaints", "dmesg | nfsrdma-doctor analyze -"),
		do("Test against another host that runs 'traffic serve'", "nfsrdma-doctor traffic run HOST"),
	},
	CausedBy: causes{CreateFailed, RegisterFailed, NoAnswer, InterfaceMTU},
})

var LoopbackCorrupt = VerbsLoopback.Variant("corrupt", spec{
	Severity: fault, Confidence: certain,
	Summary:     "Data that this host sends to itself over RDMA arrives corrupted",
	Explanation: WrongData.Explanation,
})

var VerbsMemlock = declare(spec{
	Code: "verbs.memlock", Severity: warning, Confidence: certain,
	Summary: "The limit on locked memory is too low for RDMA programs",
	Explanation: "Memory that a program registers for RDMA counts against the limit, so large buffers fail with " +
		"ENOMEM." +
		onlyProgramsNeedVerbs,
	Fix: steps{
		do("Put \"* - memlock unlimited\" in /etc/security/limits.d/rdma.conf and log in again; check it",
			"ulimit -l"),
		do("A service needs LimitMEMLOCK=infinity, and a container --ulimit memlock=-1. Root is exempt"),
	},
})

var NoDeviceNode = declare(spec{
	Code: "verbs.no-device-node", Severity: warning, Confidence: certain,
	Summary: "User-space programs cannot open the RDMA device",
	Explanation: "Programs reach an RDMA device through the files in /dev/infiniband, and one is missing or does " +
		"not open." +
		onlyProgramsNeedVerbs,
	Fix: steps{
		do("Load the modules behind the files", "modprobe -a {unloaded|ib_uverbs rdma_ucm}").If(nodeMayBe("unloaded")),
		do("Start a container with --device /dev/infiniband. A pod must ask for a device plugin's RDMA resource, " +
			"or be privileged").If(nodeMayBe("withheld")),
		do("Run this as root, which adds the RDMA tests. rdma-core's udev rules open the files to everyone").
			If(nodeMayBe("root_only")),
		do("Make the missing files again",
			"mkdir -p /dev/infiniband && for n in {deleted}; do mknod -m 666 /dev/infiniband/$n c $(cat "+
				"/sys/class/*/$n/dev | tr : ' '); done").If(known("deleted")),
		do("Look for a device filter (systemd's DevicePolicy) or an SELinux denial").If(known("filtered")),
		do("See what the driver says", "dmesg | tail -50").If(known("failing")),
		do("Take rdma-core from where the kernel's drivers come: the distribution, or the vendor").
			If(known("mismatched")),
	},
})

var NoDeviceForPods = NoDeviceNode.Variant("kubernetes", spec{
	Explanation: "A device plugin offers an adapter to pods only if its selectors match it and the node has its " +
		"rdma_cm, uverbs and umad files in /dev/infiniband. NFS volumes are mounted by the node's kernel, which " +
		"needs none of them.",
	Fix: steps{
		do("On the node, load the modules behind the files, and list them in /etc/modules-load.d",
			"modprobe -a rdma_ucm ib_uverbs ib_umad"),
		do("Compare the plugin's selectors with the node's devices, then restart its pod",
			"rdma link; ls /dev/infiniband"),
		do("See how many the node offers, and how many are taken", "kubectl describe nodes | grep -E '^Name:|rdma'"),
	},
})

// nodeMayBe keeps a step for the files that have this problem, and where no file was examined.
func nodeMayBe(problem string) func(diagnosis.Scene) bool {
	return func(s diagnosis.Scene) bool { return s.Has(problem) || !s.Has("examined") }
}

var NoneListed = declare(spec{
	Code: "verbs.none-listed", Confidence: possible,
	Summary: "libibverbs lists no RDMA device",
	Explanation: "libibverbs lists a device only if the kernel has registered it, ib_uverbs is loaded, its " +
		"node is in /dev/infiniband and a provider library for it is installed.",
	Fix: steps{
		do("See whether the kernel has a device", "ls /sys/class/infiniband /dev/infiniband"),
		do("If it has, install the providers (ibverbs-providers or libibverbs, from rdma-core), load ib_uverbs, " +
			"and pass /dev/infiniband into a container"),
		do("If it has none, load the adapter's RDMA driver module (or add a Soft-RoCE link) and look for driver "+
			"and firmware errors",
			"dmesg | grep -iE 'mlx|irdma|bnxt|qed|infiniband'"),
	},
	CausedBy: causes{
		FirmwareMismatch, NoDevice, RDMADisabled, AdapterUnresponsive, NoUverbs, NoDeviceNode, NoProvider,
	},
})

var NoProvider = declare(spec{
	Code:    "verbs.no-provider",
	Summary: "libibverbs has no provider for the RDMA device",
	Explanation: "The kernel has the device, but programs need a provider library for each kind of adapter." +
		onlyProgramsNeedVerbs,
	Fix: steps{
		do("Install rdma-core's providers", "apt install ibverbs-providers || dnf install libibverbs"),
		do("See that /etc/libibverbs.d names the driver, and that the libraries do not come from two different " +
			"stacks"),
	},
})

const onlyProgramsNeedVerbs = " The kernel's NFS does not depend on it, but rping, perftest and this program's RDMA " +
	"tests do."

var OpenFailed = declare(spec{
	Code:    "verbs.open-failed",
	Summary: "A program cannot open or query an RDMA device",
	Explanation: "The device node in /dev/infiniband is missing or this user has no permission for it, as in a " +
		"container that holds only some. Otherwise the memlock limit is tiny, there is a mismatch between the " +
		"libraries and the kernel's driver, or the firmware has stopped. The kernel's NFS needs neither the nodes " +
		"nor the libraries.",
	Fix: steps{
		do("Compare the uverbs nodes and their permissions with the devices",
			"ls -l /dev/infiniband /sys/class/infiniband_verbs"),
		do("Check the limit on locked memory", "ulimit -l"),
		do("Make the verbs libraries and the kernel's driver come from one source, the distribution's rdma-core "+
			"or one OFED release", "modinfo -n ib_uverbs; ldd \"$(command -v ibv_devinfo)\""),
		do("Look for firmware errors", "dmesg | tail -50"),
	},
	CausedBy: causes{NoneListed, NoUmad, NoDeviceNode, NoProvider, VerbsMemlock, PortDown},
})

var OpenLacksMemory = OpenFailed.Variant("memlock", spec{
	Summary:     "The memlock limit is too small to set RDMA up",
	Explanation: "A program's queues and buffers count as locked memory. The kernel's NFS has no such limit.",
	Fix: steps{
		do("Run the test as root, or raise the limit (memlock in limits.conf, LimitMEMLOCK in a unit)",
			"ulimit -l unlimited"),
	},
})

var OpenLacksCM = OpenFailed.Variant("no-rdma-cm", spec{
	Summary: "A program can use the RDMA device, but not the connection manager",
	Explanation: "The device and the fabric are sound. Programs reach the connection manager through " +
		"/dev/infiniband/rdma_cm, which the kernel's NFS does not need.",
	Fix: steps{do("On that host, load its module", "modprobe rdma_ucm")},
})

var RegisterFailed = declare(spec{
	Code:    "verbs.register-failed",
	Summary: "A program cannot register memory with the adapter",
	Explanation: "Registered memory is locked, so the usual cause is the memlock limit; services, batch " +
		"jobs and containers each have their own. As root with no limit, the size is more than the adapter or the " +
		"IOMMU can map.",
	Fix: steps{
		do("Check the limit where the program runs", "ulimit -l"),
		do("Set memlock to unlimited in /etc/security/limits.conf, LimitMEMLOCK=infinity in a unit, or --ulimit " +
			"memlock=-1 and IPC_LOCK for a container"),
		do("If it is unlimited already, try a smaller size and read the kernel's log", "dmesg | tail"),
	},
	CausedBy: causes{OpenFailed, VerbsMemlock, RegistrationLimit, NoPeerMemory},
})

var RegistrationLimit = declare(spec{
	Code: "verbs.registration-limit", Severity: warning,
	Summary: "The adapter can register too little memory",
	Explanation: "The mlx4 driver's translation table covers only a part of this host's memory, so large " +
		"registrations fail.",
	Fix: steps{
		do("Raise log_num_mtt or log_mtts_per_seg of mlx4_core until the table covers twice the memory, and " +
			"reload the driver"),
	},
})

var _ = NoProvider.Variant("releases-differ", spec{
	Explanation: "The provider, libibverbs and the kernel driver come from different releases, a mismatch that " +
		"follows from mixing a vendor's OFED with the distribution's packages.",
})
