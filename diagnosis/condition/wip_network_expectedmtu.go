package condition

var ExpectedMTU = declare(spec{
	Code: "network.expected-mtu", Severity: warning, Confidence: certain, Symptom: true,
	Summary:     "An MTU is not the one that the site expects",
	Explanation: "On RoCE, hosts that disagree about the MTU lose large messages while small ones arrive.",
	Fix: steps{
		do("Set the site's MTU in the interface's permanent configuration, then mount again"),
		correctExpectFile,
	},
})
