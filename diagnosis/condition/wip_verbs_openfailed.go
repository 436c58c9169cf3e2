package condition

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
	Fix: steps{
		do("On that host, load its module", "modprobe rdma_ucm"),
	},
})
