package condition

var TrafficFlushed = declare(spec{
	Code: "traffic.flushed", Confidence: possible, Symptom: true,
	Summary: "A test's pending requests were flushed",
	Explanation: "Status 5 is a consequence, never a cause: the connection had already failed or been " +
		"closed, and the requests that were still posted were handed back. The first error is earlier, or at the " +
		"other end.",
	Fix: steps{
		do("Read the other end's output, and the kernel's log at both ends", "dmesg | tail"),
	},
	CausedBy: causes{
		LinkLost, TrafficPostFailed, WrongData, RPCReconnects, ToolEndsDiffer, ToolCrashed,
	},
})
