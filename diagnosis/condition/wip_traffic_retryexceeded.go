package condition

var RetryExceeded = declare(spec{
	Code:    "traffic.retry-exceeded",
	Summary: "The other host did not acknowledge a message",
	Explanation: "The adapter sent it again until its retries ran out, and then failed the connection; flushes " +
		"after that are effects. The link or the peer went down, a filter or a smaller MTU drops the packets, too " +
		"many are lost, or the port, GID or partition does not lead to the peer.",
	Fix: steps{
		do("Look at the other host's kernel log and port for that time", "dmesg -T | tail -50; rdma link"),
		do("Find out whether only large messages are lost, with 'traffic serve' on the other host",
			"nfsrdma-doctor traffic run {server}"),
		allowRoCE,
		comparePKeys,
		do("Look for bad links", "ibqueryerrors").On(infiniBand),
	},
	CausedBy: causes{
		TransmitTimeout, CreateFailed, LinkLost, MTUMismatch, ServerUnreachable, ToolGID, NoAnswer,
		TransferFailed, TrafficCompletionError, NeedsGID, NeedsRDMACM, ToolEndsDiffer, ToolCrashed,
	},
})
