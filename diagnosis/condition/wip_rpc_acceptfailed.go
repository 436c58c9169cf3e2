package condition

var AcceptFailed = declare(spec{
	Code: "rpc.accept-failed", Side: server,
	Summary: "The server could not accept an RDMA connection",
	Explanation: "A connection request arrived, but the server could not set up its queues: it asks the " +
		"adapter for more than it has, or memory is short. The client sees a reject with reason 28.",
	Fix: steps{
		onServer("Look for the adapter's errors", "dmesg -T"),
		onServer("For ENOMEM (-12) or EINVAL (-22), ask for shorter queues; new connections get them",
			"sysctl sunrpc.svc_rdma.max_requests=32"),
		onServer("Update the kernel and the adapter's firmware"),
	},
	CausedBy: causes{AdapterUnresponsive, OutOfMemory},
})
