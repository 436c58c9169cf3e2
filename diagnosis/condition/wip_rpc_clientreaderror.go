package condition

var ClientReadError = declare(spec{
	Code: "rpc.client-read-error", Side: client,
	Summary: "Reads fail inside this client's kernel, while the server delivers the same bytes well",
	Explanation: "The server answered these reads well, so the fabric, the server and its disk are sound. The error " +
		"arises in the client's NFS or RPC-over-RDMA code.",
	Fix: updateClient,
})

var ReadErrorInEitherKernel = ClientReadError.Variant("either-kernel", spec{
	Side:        eitherSide,
	Explanation: eitherKernel,
})

const eitherKernel = "The same range reads well over TCP, so the server's disk is sound. The fault is in the " +
	"RPC-over-RDMA code of the client or of the server. If another client fails too, it is the server's."

var (
	updateClient = steps{
		do("Confirm it from a client with another kernel, where this should pass",
			"nfsrdma-doctor verify {subject|FILE}"),
		onClient("Update the kernel ({kernel|see uname -r}), and any vendor RDMA modules"),
		useTCPMeanwhile,
	}
	// Every mount has to go, because a new NFSv4 mount would share the connection of any that is left.
	useTCPMeanwhile = onClient("Until then unmount every mount of this server, and mount again with proto=tcp in " +
		"place of proto=rdma and port=, keeping the other options").If(unknown("over_tcp"))
)
