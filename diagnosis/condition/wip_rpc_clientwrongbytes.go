package condition

var ClientWrongBytes = declare(spec{
	Code: "rpc.client-wrong-bytes", Side: client,
	Summary: "This client's kernel returns wrong bytes, while the server delivers the right ones",
	Explanation: "This program's own NFS client fetched the same range intact, so the file is sound on the " +
		"server. The bytes go wrong in the client's NFS or RPC-over-RDMA code, or in its memory, and no error " +
		"tells applications so. With pNFS, a clustered server or a link aggregate, the mount may take another way " +
		"than the own client did.",
	Fix: steps{
		do("Do not trust what this client has read from the mount"),
		do("Update the client's kernel"),
		do("Until then unmount every mount of this server, and mount it again with proto=tcp in place of " +
			"proto=rdma and port=, and its other options"),
	},
})
