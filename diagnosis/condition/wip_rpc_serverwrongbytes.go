package condition

var ServerWrongBytes = declare(spec{
	Code: "rpc.server-wrong-bytes", Side: server,
	Summary: "The server delivers a range well over TCP, and wrongly over RDMA",
	Explanation: "Two NFS clients that share no code, the kernel's and this program's, both go wrong over RDMA only. " +
		"That leaves the server's RPC-over-RDMA code, or less often an adapter that damages data.",
	Fix: steps{
		onServer("Update the kernel, and any vendor RDMA modules"),
		onServer("To rule the adapters out, start a test", "nfsrdma-doctor traffic serve"),
		onClient("Run it", "nfsrdma-doctor traffic run {server}"),
		useTCPMeanwhile,
	},
})
