package condition

var CallsWaiting = declare(spec{
	Code: "rpc.calls-waiting", Severity: warning, Side: eitherSide, Symptom: true,
	Summary: "The kernel's calls wait for a connection or an answer",
	Explanation: "Programs that use the mount hang meanwhile. The server may be slow or blocked on its storage, or " +
		"packets are being lost.",
	Fix: steps{
		onClient("Find the layer, without --passive", "nfsrdma-doctor diagnose {mount|}"),
		onServer("If that names none, look there", "nfsrdma-doctor diagnose"),
	},
	CausedBy: causes{PacketLoss, RPCReconnects, SetupFailed, ServerIOError},
})
