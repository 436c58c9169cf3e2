package condition

var TrafficPostFailed = declare(spec{
	Code: "traffic.post-failed", Confidence: possible,
	Summary: "A test cannot post a request or poll its completions",
	Explanation: "The local provider refused the call. The queue is full or has overflowed, the queue pair " +
		"is already in error, or the device does not support that operation, inline size or message size.",
	Fix: steps{
		do("Try the test with its default options, or with a smaller depth and no inline data (perftest: -t 16 " +
			"-I 0)"),
		do("Look for a queue overrun or an adapter error", "dmesg | tail"),
	},
	CausedBy: causes{OpenFailed, NeedsRDMACM},
})
