package condition

var NoUmad = declare(spec{
	Code:    "modules.no-umad",
	Summary: "The InfiniBand management interface is not loaded",
	Explanation: "opensm and the InfiniBand diagnostics talk to the fabric through the ib_umad module, and " +
		"it is not loaded. NFS does not use it, but a subnet manager cannot run on this host without it.",
	Fix: steps{
		do("Load it", "modprobe ib_umad"),
		do("Install rdma-core, which loads it at boot"),
	},
	CausedBy: causes{NoDriver},
})
