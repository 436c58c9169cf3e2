package condition

var TransportHangs = declare(spec{
	Code:    "rpc.transport-hangs",
	Summary: "A kernel thread is stuck inside the RPC-over-RDMA transport",
	Explanation: "The transport waits for completions that never come: the adapter or the peer stopped answering, or " +
		"it is a kernel bug. One client that large packets cannot reach can tie up every thread of a server, and " +
		"then NFS hangs for all clients, over TCP too.",
	Fix: steps{
		do("Look for the adapter's errors before it", "dmesg --level=err,warn | tail -50"),
		onBoth("Compare the MTU, and that of the switches", "ip link"),
		onClient("Test the path", "nfsrdma-doctor ping {server}"),
		do("If all that is sound, upgrade the kernel. Only a reboot frees the thread"),
	},
	CausedBy: causes{IOMMUContention, RetryExceeded},
})
