package condition

var NoResult = declare(spec{
	Code: "traffic.no-result", Symptom: true,
	Summary: "A test connected and then showed no result",
	Explanation: "The two ends exchanged their addresses, but no transfer was seen to complete. The packets are " +
		"lost on the way, or the text ends before the result.",
	Fix:      lostTestPackets,
	CausedBy: causes{RetryExceeded, NeedsGID, NeedsRDMACM, ToolEndsDiffer, ToolCrashed},
})
