package condition

var ToolPeerLeft = declare(spec{
	Code: "tool.peer-left", Confidence: possible, Symptom: true,
	Summary: "The other end of a test left early",
	Explanation: "These lines only say that the peer closed the connection, whatever error text comes with " +
		"them. It may have met a real RDMA fault, or have been stopped, or be of another version or have other " +
		"options. This end's output alone decides nothing.",
	Fix: steps{
		do("Read the output of the other side, where the first error is"),
		do("Run the same version with the same options at both ends; perftest prints its own with",
			"ib_write_bw -V"),
	},
	CausedBy: causes{
		RegisterFailed, NoResult, TrafficFlushed, ToolNoServer, ToolCannotListen, ToolUsage, ToolWrongDevice,
		ToolEndsDiffer, NeedsGID, NeedsRDMACM, ToolCrashed, ToolCPUFrequency,
	},
})
