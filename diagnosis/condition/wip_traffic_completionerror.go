package condition

var TrafficCompletionError = declare(spec{
	Code:        "traffic.completion-error",
	Summary:     "A test's transfer completed with an error",
	Explanation: "The connection came up, and an adapter then refused a transfer.",
	Fix: steps{
		do("Run the same version of the test with the same options at both ends, and read the other end's output"),
		onBoth("Look for IOMMU faults and adapter errors", "dmesg | grep -iE 'DMAR|AMD-Vi|iommu|mlx|cqe'"),
	},
	CausedBy: causes{
		AdapterUnresponsive, PathMTU, MemoryRegistration, ReplyTooLarge, RPCCompletionError, ToolEndsDiffer,
	},
})
