package condition

var ToolCrashed = declare(spec{
	Code:    "tool.crashed",
	Summary: "A test program crashed",
	Explanation: "This is a bug in the test or in the provider library, or a mismatch of their versions. It " +
		"says nothing about the fabric.",
	Fix: steps{
		do("Update the test and rdma-core from one source, and meanwhile try another program, such as rping"),
	},
	CausedBy: causes{FirmwareFailure, NoProvider},
})
