package condition

var CallsWaiting = declare(spec{
	Code: "rpc.calls-waiting", Severity: warning, Side: eitherSide, Symptom: true,
	Summary:     "The kernel's calls wait for a connection or an answer",
	Explanation: "Programs that use the mount hang meanwhile. The kernel's statistics do not say why.",
	Fix: steps{
		do("Find the layer, without --passive", "nfsrdma-doctor diagnose {mount}"),
	},
	CausedBy: causes{PacketLoss, RPCReconnects, SetupFailed, ServerIOError},
})

// TWIN rpc.trace-unanswered: A call waits and gets no reply
// TWIN   The trace shows no error for it. The server is slow or its threads are blocked on its storage, or the reply is being lost and its sender has not given up yet.
// TWIN   - Tell these apart, first on the client and then on the server:  nfsrdma-doctor diagnose
