package condition

var SetupFailed = declare(spec{
	Code:    "rpc.setup-failed",
	Summary: "The client could not set up its RDMA connection",
	Explanation: "The client could not create the queues for the connection. It asks the adapter for more " +
		"than it has, or memory is short.",
	Fix: steps{
		do("Ask for fewer slots, and mount again", "sysctl sunrpc.rdma_slot_table_entries=32"),
		do("Upgrade the kernel and the adapter's firmware"),
	},
	CausedBy: causes{OutOfMemory},
})
