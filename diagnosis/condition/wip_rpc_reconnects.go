package condition

var RPCReconnects = declare(spec{
	Code: "rpc.reconnects", Side: eitherSide, Symptom: true,
	Summary: "The mount's RDMA connection keeps being lost and made again",
	Explanation: "An idle connection is closed after five minutes, which cannot account for this. Each reconnect " +
		"stalls all I/O for seconds. The usual causes are packet loss, an MTU that the path cannot carry, a link " +
		"that flaps, and a server that restarts.",
	Fix: steps{
		onClient("Test the path with messages of every size", "nfsrdma-doctor diagnose {mount|}"),
		onClient("If that passes, wait for the next disconnect", "nfsrdma-doctor watch {mount|}"),
		onServer("Or trace while the client works", "nfsrdma-doctor diagnose --trace"),
	},
	CausedBy: append(causes{MTUMismatch, ConnectFailed, NoListener, NoReply, ExportMissing}, breaksConnections...),
})
