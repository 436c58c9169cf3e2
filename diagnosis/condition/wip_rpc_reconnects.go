package condition

var RPCReconnects = declare(spec{
	Code: "rpc.reconnects", Side: eitherSide, Symptom: true,
	Summary: "The mount's RDMA connection keeps being lost and made again",
	Explanation: "Closing after five idle minutes cannot account for that many reconnects. Each one stalls " +
		"all I/O for seconds. The usual causes are lost packets, an MTU that the path cannot carry, a link that " +
		"flaps, and a server that restarts.",
	Fix: steps{
		do("Test the path with messages of every size", "nfsrdma-doctor diagnose {mount}"),
		do("If that passes, wait for the next disconnect", "nfsrdma-doctor watch {mount}"),
	},
	CausedBy: append(causes{MTUMismatch, ConnectFailed, NoListener, NoReply, ExportMissing}, breaksConnections...),
})

// TWIN rpc.trace-reconnects: The connection ends while calls are in flight
// TWIN   An idle connection is closed after five minutes, but this one was in use. The client's trace does not show why: the server closes it when it restarts, and when its replies are not acknowledged, as with packet loss or a smaller MTU on the way.
// TWIN   - On the server, trace while the client works:  nfsrdma-doctor diagnose --trace
