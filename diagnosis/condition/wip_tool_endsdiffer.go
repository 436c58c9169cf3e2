package condition

var ToolEndsDiffer = declare(spec{
	Code:    "tool.ends-differ",
	Summary: "The two ends of a test were run differently",
	Explanation: "Each end follows its own options, so one stops, or expects other messages, while the " +
		"other goes on. The errors that follow look like faults of the fabric and are none.",
	Fix: steps{
		do("Run the same version with the same options on both sides; only the server's address, the device and " +
			"the GID index may differ"),
	},
})
