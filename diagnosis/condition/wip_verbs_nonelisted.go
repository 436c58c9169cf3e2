package condition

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
