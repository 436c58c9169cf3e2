package condition

var CallGivenUp = declare(spec{
	Code: "rpc.call-given-up", Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "A call failed in the RPC layer",
	Explanation: "The client gave up on it: a soft mount or a mount attempt timed out, no connection could " +
		"be made, or the reply was unusable.",
	Fix: steps{
		do("Find the layer", "nfsrdma-doctor diagnose"),
		do("Record the failure with tracepoints",
			"trace-cmd record -e rpcrdma -e sunrpc -e rdma_cma -e nfs -e nfs4 COMMAND; trace-cmd report >trace.txt"),
	},
	CausedBy: causes{RPCReconnects, SetupFailed, CallsFail, VersionUnsupported},
})

// TWIN rpc.mount-io-error: The RDMA mount failed with an I/O error
// TWIN   Old kernels turn every failure to connect into this error: the server has no RDMA listener on that port, the client has not loaded its transport module, or the address is not on an RDMA interface. On new ones it means that the first calls failed.
// TWIN   - On the server, look for 'rdma 20049':  cat /proc/fs/nfsd/portlist
// TWIN   - On the client, load the module, mount with port=20049, and read dmesg:  modprobe rpcrdma || modprobe xprtrdma
