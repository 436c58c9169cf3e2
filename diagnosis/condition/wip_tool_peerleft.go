package condition

var ToolPeerLeft = declare(spec{
	Code: "tool.peer-left", Confidence: possible, Symptom: true,
	Summary: "The other end of a test left early",
	Explanation: "The peer closed the connection, whatever error text comes with that. It may have met a real " +
		"RDMA fault, been stopped, or have another version or other options. This end's output alone decides " +
		"nothing.",
	Fix: steps{
		do("Read the output of the other side, where the first error is"),
		onBoth("Use the same options and the same version", "ib_write_bw -V"),
	},
	CausedBy: causes{
		RegisterFailed, NoResult, TrafficFlushed, ToolNoServer, ToolCannotListen, ToolUsage, ToolWrongDevice,
		ToolEndsDiffer, NeedsGID, NeedsRDMACM, ToolCrashed, ToolCPUFrequency,
	},
})
