package condition

var ProtocolError = declare(spec{
	Code:    "rpc.protocol-error",
	Summary: "One end could not use the other's RPC-over-RDMA message",
	Explanation: "A header was malformed, or a reply did not fit the chunks that were offered. The call " +
		"fails with an I/O error. The fabric delivered the message, so this is a transport bug on one end.",
	Fix: steps{
		do("Upgrade the kernel on both ends, the older one first"),
		do("Until then try a smaller rsize and wsize, another NFS version, sec=sys, or proto=tcp"),
	},
	CausedBy: causes{KnownBug},
})

// TWIN rpc.bad-replies: The client received RPC/RDMA replies that it could not use
// TWIN   bad_reply_count rises when a reply's header is malformed or the server answers RDMA_ERROR, most often because the reply did not fit the chunk that was offered. The call fails with EIO. It is a defect in one of the two kernels, not in the network.
// TWIN   - Catch it in the act, while the mount is in use:  nfsrdma-doctor diagnose --trace MOUNTPOINT
// TWIN   - Update the kernels of client and server; until then, mount over TCP

// TWIN rpc.trace-bad-header: The two ends disagree about an RPC-over-RDMA message
// TWIN   The wire delivered it, and its receiver could not use the header or the chunks in it. A call that gets RDMA_ERROR fails with EIO. The cause is a bug in one end's transport, or a server that takes fewer segments than the client offers.
// TWIN   - Smaller transfers need fewer segments: add rsize=65536,wsize=65536 to the mount's options, and mount it again.
// TWIN   - Bring the client's kernel and the server's software up to date. Until then change the transport to proto=tcp, without port=.
