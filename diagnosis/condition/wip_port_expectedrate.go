package condition

var ExpectedRate = declare(spec{
	Code: "port.expected-rate", Severity: warning, Confidence: certain, Symptom: true,
	Summary: "A link is slower than the site expects",
	Explanation: "A link trains down when a cable or a connector is bad, or when the switch port is set to " +
		"a lower speed.",
	Fix: steps{
		do("Reseat or replace the cable, and compare the switch port's speed"),
		correctExpectFile,
	},
})
