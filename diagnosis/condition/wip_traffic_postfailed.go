package condition

var TrafficPostFailed = declare(spec{
	Code: "traffic.post-failed", Confidence: possible,
	Summary: "A test cannot post a request or poll its completions",
	Explanation: "The queue is full, the queue pair is already in error, or the device does not support that " +
		"operation, inline size or message size.",
	Fix: steps{
		do("Try the default options, or a smaller depth and no inline data (perftest: -t 16 -I 0)"),
		do("Look for a queue overrun or an adapter error", "dmesg | tail"),
	},
	CausedBy: causes{OpenFailed, NeedsRDMACM},
})
