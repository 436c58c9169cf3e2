package condition

var TrafficFlushed = declare(spec{
	Code: "traffic.flushed", Confidence: possible, Symptom: true,
	Summary: "Pending requests were flushed",
	Explanation: "Status 5 is a consequence, never a cause: the connection had already failed or been closed. " +
		"The first error is earlier, or at the other end.",
	Fix: steps{
		onBoth("Look for the first error, in the program's output and the kernel's log", "dmesg | tail"),
	},
	CausedBy: causes{
		LinkLost, TrafficPostFailed, WrongData, RPCReconnects, ToolEndsDiffer, ToolCrashed,
	},
})
