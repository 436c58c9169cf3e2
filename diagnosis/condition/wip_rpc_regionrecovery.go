package condition

var RegionRecovery = declare(spec{
	Code: "rpc.region-recovery", Severity: warning, Side: client,
	Summary: "The client had to recover or abandon RDMA memory regions",
	Explanation: "Kernels up to 5.4 count a memory region whose registration or invalidation failed. Every " +
		"disconnect and every interrupted call leaves a few.",
	Fix: steps{
		do("Look for failed completions", "dmesg | nfsrdma-doctor analyze -"),
		do("Update the kernel and the adapter's firmware"),
	},
	CausedBy: causes{RPCReconnects},
})
