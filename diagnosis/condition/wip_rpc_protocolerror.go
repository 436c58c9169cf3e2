package condition

var ProtocolError = declare(spec{
	Code:    "rpc.protocol-error",
	Summary: "One end could not use the other's RPC-over-RDMA message",
	Explanation: "A header was malformed, the server takes fewer segments than the client offers, or a reply did not " +
		"fit the space that was offered. The call fails with an I/O error (EIO). The fabric delivered the message, " +
		"so this is a bug in one end's transport.",
	Fix: steps{
		onBoth("Upgrade the kernel or the server's software, the older end first"),
		onClient("Until then mount again with rsize=65536,wsize=65536, another NFS version or sec=sys, or with " +
			"proto=tcp in place of proto=rdma and port="),
		traceWhileInUse,
	},
	CausedBy: causes{KnownBug},
})
