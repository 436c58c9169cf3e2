package condition

var RetryExceeded = declare(spec{
	Code:    "traffic.retry-exceeded",
	Summary: "A test's messages were never acknowledged",
	Explanation: "The two ends had exchanged their addresses, and then the sender used up its retries. The " +
		"packets or their acknowledgements are lost: a port, GID or partition that does not lead to the peer, an " +
		"MTU that the path cannot carry, a filter, or a peer that has exited.",
	Fix: steps{
		do("Run the test through rdma_cm, which chooses the port and the GID as NFS does",
			"ib_write_bw -R {server}"),
	},
	CausedBy: causes{
		TransmitTimeout, CreateFailed, LinkLost, MTUMismatch, ServerUnreachable, ToolGID, NoAnswer,
		TransferFailed, TrafficCompletionError, NeedsGID, NeedsRDMACM, ToolEndsDiffer, ToolCrashed,
	},
})

// TWIN traffic.trace-unacknowledged: The peer did not acknowledge a message
// TWIN   The adapter sent it again until its retries ran out, and then failed the connection; the flushes after that are effects. The link or the peer went down, a filter or a smaller MTU drops the packets, or too many are lost.
// TWIN   - Look at the other host's log and port for that time.
// TWIN   - Test the path with messages of every size:  nfsrdma-doctor diagnose
