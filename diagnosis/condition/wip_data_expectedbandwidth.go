package condition

var ExpectedBandwidth = declare(spec{
	Code: "data.expected-bandwidth", Severity: warning, Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "A mount reads more slowly than the site expects",
	Explanation: "The link, the server's storage or other load may limit it, and a short read understates " +
		"a fast mount.",
	Fix: steps{
		do("Measure over a larger file", "nfsrdma-doctor verify {mount}"),
		do("Measure the network alone, with 'nfsrdma-doctor traffic serve' on the server",
			"nfsrdma-doctor traffic run {server}"),
	},
	CausedBy: causes{ExpectedRate, SlowResult, TransferFailed},
})
