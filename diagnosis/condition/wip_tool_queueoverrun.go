package condition

var ToolQueueOverrun = declare(spec{
	Code: "tool.queue-overrun", Severity: warning,
	Summary: "A program overran its completion queue",
	Explanation: "More completions arrived than the program's completion queue holds, which ends its " +
		"connections and can upset old firmware. Old perftest releases size the queue too small, above all when " +
		"the two ends run with different options.",
	Fix: steps{
		do("Run both ends with the same options, and update the program and the adapter's firmware"),
	},
	CausedBy: causes{ToolEndsDiffer},
})
