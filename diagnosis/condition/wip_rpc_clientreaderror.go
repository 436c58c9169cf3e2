package condition

var ClientReadError = declare(spec{
	Code: "rpc.client-read-error", Side: client,
	Summary: "Reads fail inside this client's kernel, while the server delivers the same bytes well",
	Explanation: "This program's own NFS client fetched the same range from the same server, so the " +
		"fabric, the server and its disk are sound. The error arises in the client's NFS or RPC-over-RDMA code. " +
		"With pNFS, a clustered server or a link aggregate, the mount may take another way than the own client " +
		"did.",
	Fix: steps{
		do("Update the client's kernel, and its vendor RDMA modules if it has any"),
		do("Until then unmount every mount of this server, and mount it again with proto=tcp in place of " +
			"proto=rdma and port=, and its other options"),
	},
})

// TWIN rpc.trace-client-read: The client's kernel fails a READ that the server answered
// TWIN   The wire and the server did their part: no completion failed, and the server answered in form and reported the data written. The error arose afterwards, in the client's kernel.
// TWIN   - Upgrade the client's kernel. Until then mount with proto=tcp.
// TWIN   - To confirm it, read the file with and without the kernel's client:  nfsrdma-doctor diagnose --file FILE
