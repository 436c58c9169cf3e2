package condition

var NoDriver = declare(spec{
	Code:    "adapter.no-driver",
	Summary: "An RDMA adapter is fitted, but no driver has made an RDMA device of it",
	Explanation: "An adapter needs two modules: one that binds to the PCI device, and one that registers " +
		"the RDMA device on top. One of them is not loaded or gave up, or RDMA is switched off in the adapter's " +
		"firmware.",
	Fix: steps{
		do("Load the adapter's RDMA driver, such as mlx5_ib, bnxt_re or irdma"),
		do("See why it gave up", "dmesg"),
	},
	CausedBy: causes{
		FirmwareMismatch, AdapterResources, StartFailed, MixedStacks, ModulesUnsigned, NotInstalled,
	},
})
