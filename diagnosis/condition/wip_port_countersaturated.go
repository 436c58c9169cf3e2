package condition

var CounterSaturated = declare(spec{
	Code: "port.counter-saturated", Severity: warning, Confidence: possible,
	Summary: "An error counter stands at its maximum, so new errors cannot be seen",
	Explanation: "InfiniBand's error counters are 4 to 16 bits wide and stop when they are full. The link " +
		"had many errors once; whether it still does is unknown.",
	Fix: steps{
		do("As root, reset the counters and run this again", "perfquery -R -C {device} -P {port}"),
	},
})
