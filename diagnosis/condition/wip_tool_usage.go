package condition

var ToolUsage = declare(spec{
	Code:    "tool.usage",
	Summary: "A test refused its own options",
	Explanation: "The program stopped before it tried any RDMA, because this version or this device does " +
		"not support an option or a combination of them. That says nothing about the fabric.",
	Fix: steps{
		do("Correct the command at both ends (see its --help), or start from the default options"),
	},
})
