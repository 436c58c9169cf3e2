package condition

var CallGivenUp = declare(spec{
	Code: "rpc.call-given-up", Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "The client gave up on a call to the server",
	Explanation: "The client gave up on it: a soft mount or a mount attempt timed out, no connection could " +
		"be made, or the reply was unusable. Old kernels report every failure to connect as an I/O error.",
	Fix: steps{
		onServer("Look for the line \"rdma {rdma_port|20049}\"", "cat /proc/fs/nfsd/portlist"),
		onClient("If the mount fails, load the transport and mount with port={rdma_port|20049}",
			"modprobe rpcrdma || modprobe xprtrdma"),
		onClient("Find the layer at fault", "nfsrdma-doctor diagnose --trace"),
	},
	CausedBy: causes{RPCReconnects, SetupFailed, CallsFail, VersionUnsupported},
})
