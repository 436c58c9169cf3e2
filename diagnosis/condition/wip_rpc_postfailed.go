package condition

var RPCPostFailed = declare(spec{
	Code:    "rpc.post-failed",
	Summary: "The transport could not post its work to the adapter",
	Explanation: "The driver refused a work request, and the transport closed the connection. ENOMEM (-12) " +
		"means that the send queue is full because the transport sized it too small; EINVAL (-22) that the " +
		"request has more gather entries than the adapter takes; ENOTCONN (-107) that the connection had already " +
		"failed.",
	Fix: steps{
		do("Upgrade this host's kernel; old transports misjudge the adapter's limits"),
		do("Until then use a smaller rsize and wsize, or fewer slots on the client",
			"sysctl sunrpc.rdma_slot_table_entries=16"),
	},
	CausedBy: causes{DMAMapping, RetryExceeded, ProtocolError},
})

// TWIN rpc.trace-post-failed: The transport could not hand its work to the adapter
// TWIN   The driver refused a work request, or the call could not be built. ENOMEM means that the queue is full, and EINVAL that the device does not take such a request. After another error it only shows that the connection had failed.
// TWIN   - Look for an earlier error, and for the driver's messages:  dmesg
// TWIN   - Bring the kernel and the adapter's driver up to date.
