package condition

var ExpectedActive = declare(spec{
	Code: "port.expected-active", Confidence: certain, Symptom: true,
	Summary:     "A port that the site expects is not active",
	Explanation: "The site names this port as one that must work, whether or not a mount uses it now.",
	Fix: steps{
		do("Check its cable and its switch port, and look at its state", "rdma link"),
		correctExpectFile,
	},
	CausedBy: append(causes{NoDriver}, deadLink...),
})
