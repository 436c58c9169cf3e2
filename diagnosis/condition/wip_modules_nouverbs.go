package condition

var NoUverbs = declare(spec{
	Code:    "modules.no-uverbs",
	Summary: "The kernel offers no verbs interface to programs",
	Explanation: "libibverbs found no /sys/class/infiniband_verbs, so the ib_uverbs module is not loaded. " +
		"It normally loads with the adapter's RDMA driver, which may be missing too. The kernel's NFS client does " +
		"not need ib_uverbs; every test program does.",
	Fix: steps{
		do("Load it", "modprobe ib_uverbs"),
		do("If no device is listed then, load the adapter's RDMA driver (mlx5_ib, mlx4_ib, irdma, bnxt_re) and " +
			"install rdma-core, which does so at boot"),
	},
	CausedBy: causes{NoDriver},
})
