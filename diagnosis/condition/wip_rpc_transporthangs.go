package condition

var TransportHangs = declare(spec{
	Code:    "rpc.transport-hangs",
	Summary: "A kernel thread is stuck inside the RPC-over-RDMA transport",
	Explanation: "The transport waits for completions that never come. Either the adapter or the peer " +
		"stopped answering, or it is a kernel bug.",
	Fix: steps{
		do("Look for the adapter's errors before it, and check the path to the peer"),
		do("If there are none, upgrade the kernel. Only a reboot frees the thread"),
	},
	CausedBy: causes{IOMMUContention, RetryExceeded},
})

// TWIN rpc.server-threads-stuck: The server's threads are blocked in the RDMA transport
// TWIN   A thread waits until the adapter has delivered its reply. One client that cannot be reached with large packets can tie up every thread, and then NFS hangs for all clients, over TCP too.
// TWIN   - Compare the MTU here with the clients' and the switches':  ip link
// TWIN   - Then test from each client:  nfsrdma-doctor ping SERVER
