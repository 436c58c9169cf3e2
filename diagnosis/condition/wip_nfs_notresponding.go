package condition

var NotResponding = declare(spec{
	Code: "nfs.not-responding", Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "The server does not answer",
	Explanation: "Calls on the mount go unanswered, which alone names no layer. The server may be down or stuck on " +
		"its storage, its RDMA listener may be gone after a restart, or the path may drop packets, large ones only " +
		"if the MTUs differ.",
	Fix: steps{
		onClient("Test each layer while it lasts", "nfsrdma-doctor diagnose {mount}").If(known("mount")),
		onClient("Test each layer while it lasts", "nfsrdma-doctor diagnose").If(unknown("mount")),
		onServer("Read the kernel log, and check that side", "dmesg | tail -50", "nfsrdma-doctor diagnose"),
	},
	CausedBy: append(causes{
		DriverCrash, PortPKey, IPoIBJoin, MTUMismatch, IPoIBMode, NoAnswer, ServerOtherPort, ListenerFailed,
		RPCReconnects, ConnectionLost, CallsWaiting, TransportError, ServerDefers, VersionUnsupported,
		NFSKernelCrash, ServerIOError,
	}, breaksConnections...),
})
