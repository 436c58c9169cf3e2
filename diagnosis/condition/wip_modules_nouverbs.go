package condition

var NoUverbs = declare(spec{
	Code:    "modules.no-uverbs",
	Summary: "The kernel offers no verbs interface to programs",
	Explanation: "Every test program needs the ib_uverbs module; the kernel's NFS does not. It normally loads " +
		"with the adapter's RDMA driver, which may be missing too.",
	Fix: steps{
		do("Load it, and install rdma-core, which does so at boot", "modprobe ib_uverbs"),
		do("If no device is listed then, load the adapter's RDMA driver (mlx5_ib, mlx4_ib, irdma, bnxt_re)"),
	},
	CausedBy: causes{NoDriver},
})
