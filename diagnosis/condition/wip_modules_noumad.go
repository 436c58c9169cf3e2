package condition

var NoUmad = declare(spec{
	Code:        "modules.no-umad",
	Summary:     "The InfiniBand management interface is not loaded",
	Explanation: "opensm and the InfiniBand diagnostics need the ib_umad module. NFS does not.",
	Fix: steps{
		do("Load it, and install rdma-core, which does so at boot", "modprobe ib_umad"),
	},
	CausedBy: causes{NoDriver},
})
