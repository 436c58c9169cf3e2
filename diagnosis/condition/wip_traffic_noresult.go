package condition

var NoResult = declare(spec{
	Code: "traffic.no-result", Symptom: true,
	Summary: "A test connected and then showed no result",
	Explanation: "The two ends exchanged their addresses, but no transfer was seen to complete. The " +
		"packets are lost on the way, or the text ends before the result.",
	Fix: steps{
		do("Run a short test through rdma_cm, and paste both ends whole", "ib_write_bw -R -n 5 {server}"),
	},
	CausedBy: causes{RetryExceeded, NeedsGID, NeedsRDMACM, ToolEndsDiffer, ToolCrashed},
})
