package condition

var ToolCrashed = declare(spec{
	Code:    "tool.crashed",
	Summary: "A test program crashed",
	Explanation: "No state of the fabric should crash a program. This is a bug in the test or in the " +
		"provider library, or a mismatch between their versions.",
	Fix: steps{
		do("Update the test and rdma-core from one source, and meanwhile try another program, such as rping"),
	},
	CausedBy: causes{FirmwareFailure, NoProvider},
})
