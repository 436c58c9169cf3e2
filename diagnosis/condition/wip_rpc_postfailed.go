package condition

var RPCPostFailed = declare(spec{
	Code:    "rpc.post-failed",
	Summary: "NFS could not hand a request to the adapter",
	Explanation: "The driver refused the request, and the connection was closed. ENOMEM (-12) means that the " +
		"send queue is full; EINVAL (-22) that the adapter takes no such request; ENOTCONN (-107) that the " +
		"connection had already failed.",
	Fix: steps{
		do("Look for an earlier error, which would be the cause", "dmesg -T"),
		do("Update this host's kernel and the adapter's driver; old ones misjudge the adapter's limits"),
		onClient("Until then mount with a smaller rsize and wsize, or with fewer calls in flight",
			"sysctl sunrpc.rdma_slot_table_entries=16"),
	},
	CausedBy: causes{DMAMapping, RetryExceeded, ProtocolError},
})
