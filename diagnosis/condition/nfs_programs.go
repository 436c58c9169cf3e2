package condition

var BlockedPrograms = declare(spec{
	Code: "nfs.blocked-programs", Severity: note, Confidence: certain, Side: client, Symptom: true,
	Summary: "Programs are blocked on the mount",
	Explanation: "On a hard mount they go on by themselves once the server answers, and lose nothing. SIGKILL ends a " +
		"wait for a call or a read. It does not end a wait for written data to reach the server, and a killed " +
		"program with such data waits again as it exits.",
	Fix: steps{onClient("Follow them while the cause is mended", "nfsrdma-doctor top {mount|}")},
	CausedBy: causes{
		NotResponding, CallsWaiting, ConnectionLost, RPCReconnects, PacketLoss, ServerDefers, ServerQueues, LockService,
		SlowStorage, SlowCommits, BusyThreads, PathBandwidth, SlowCalls,
	},
})
