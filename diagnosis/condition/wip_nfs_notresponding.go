package condition

var NotResponding = declare(spec{
	Code: "nfs.not-responding", Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "The server does not answer",
	Explanation: "Calls went unanswered for a minute or more. The message names no layer: the server may " +
		"be down or stuck on its storage, its RDMA listener may be gone after a restart, or the path may drop " +
		"packets, large ones only if the MTUs differ.",
	Fix: steps{
		do("Tell these apart from the client", "nfsrdma-doctor diagnose"),
		do("On the server", "dmesg | tail -50; cat /proc/fs/nfsd/portlist"),
	},
	CausedBy: append(causes{
		DriverCrash, PortPKey, IPoIBJoin, MTUMismatch, IPoIBMode, NoAnswer, ServerOtherPort, ListenerFailed,
		RPCReconnects, ConnectionLost, CallsWaiting, TransportError, ServerDefers, VersionUnsupported,
		NFSKernelCrash, ServerIOError,
	}, breaksConnections...),
})

// TWIN nfs.mount-hangs: A call on the mount does not return
// TWIN   The kernel waits for an answer that does not come. The path or the server may have failed just now, or the mount's connection is stuck.
// TWIN   - Run the diagnosis again, which now meets the fault from its start
// TWIN   - Read the kernel log of both hosts:  dmesg | tail -50
