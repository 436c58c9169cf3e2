package condition

var ExpectedFirmware = declare(spec{
	Code: "adapter.expected-firmware", Severity: warning, Confidence: certain, Symptom: true,
	Summary: "An adapter's firmware is not the one that the site expects",
	Explanation: "A replaced card, or an update that waits for a power cycle, leaves a host on other " +
		"firmware than its neighbours.",
	Fix: steps{
		do("Install the site's firmware with the vendor's tool, and reset the adapter"),
		correctExpectFile,
	},
})
