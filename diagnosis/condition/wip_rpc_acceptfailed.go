package condition

var AcceptFailed = declare(spec{
	Code: "rpc.accept-failed", Side: server,
	Summary: "The server could not accept an RDMA connection",
	Explanation: "A connect request arrived, but the server could not create the queues for it. It asks " +
		"the adapter for more than it has, or memory is short.",
	Fix: steps{
		do("Lower the credits, and restart nfsd", "sysctl sunrpc.svc_rdma.max_requests=32"),
		do("Update the server's kernel and the adapter's firmware"),
	},
	CausedBy: causes{AdapterUnresponsive, OutOfMemory},
})

// TWIN rpc.trace-accept-failed: The server could not accept an RDMA connection
// TWIN   The listener got the request and could not set the connection up, which the client sees as reject reason 28. ENOMEM and EINVAL mean that the device cannot give the queues that svcrdma asks for.
// TWIN   - Read the adapter's messages on the server:  dmesg
// TWIN   - For ENOMEM or EINVAL, ask for shorter queues and restart nfsd:  sysctl sunrpc.svc_rdma.max_requests=32
