package condition

var CallsFail = declare(spec{
	Code: "rpc.calls-fail", Severity: warning, Confidence: possible, Side: server,
	Summary: "The calls that reach the export over TCP fail over RDMA",
	Explanation: "Empty calls cross RDMA, and the export is sound. Either the server's RDMA transport mishandles " +
		"real calls, or the path failed for a moment.",
	Fix: steps{
		do("Run this again, to see whether it lasts"),
		onServer("Look for errors of svcrdma and nfsd", "dmesg | tail -50"),
	},
	CausedBy: causes{PacketLoss, FlakyConnects, TransferFailed},
})
