package condition

var ServerOtherPort = declare(spec{
	Code: "rpc.server-other-port", Severity: warning, Confidence: certain, Side: server,
	Summary: "The server's RDMA listener is not on the port that clients use",
	Explanation: "The listener is not registered with rpcbind, so a client cannot discover its port. It " +
		"tries 20049, or what port= says.",
	Fix: steps{
		do("Mount with the listener's port, or move the listener to 20049"),
	},
})

// TWIN rpc.mount-tcp-port: An RDMA mount names port 2049, which is the one for TCP
// TWIN   Servers listen for RDMA on a port of its own, nearly always 20049, and reject an RDMA connection to 2049.
// TWIN   - Mount with port=20049
// TWIN   - See the listener's port on the server:  cat /proc/fs/nfsd/portlist
