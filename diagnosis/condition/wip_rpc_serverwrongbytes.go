package condition

var ServerWrongBytes = declare(spec{
	Code: "rpc.server-wrong-bytes", Side: server,
	Summary: "The server delivers a range well over TCP, and wrongly over RDMA",
	Explanation: "The mount and this program's own NFS client share no code, and both go wrong over RDMA " +
		"only. That leaves the server's RPC-over-RDMA code, or less often an adapter that damages what it moves.",
	Fix: steps{
		do("Update the server's kernel, and its vendor RDMA modules if it has any"),
		do("Rule the adapters out. On the server, and then with `traffic run SERVER` here",
			"nfsrdma-doctor traffic serve"),
		do("Until then unmount every mount of this server, and mount it again with proto=tcp in place of " +
			"proto=rdma and port=, and its other options"),
	},
})
