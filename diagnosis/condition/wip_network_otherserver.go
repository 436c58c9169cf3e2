package condition

var OtherServer = declare(spec{
	Code: "network.other-server", Severity: note, Side: eitherSide,
	Summary: "The server in the evidence is not the one that the client uses",
	Explanation: "None of its addresses is one that a client here mounts, so the two ends were not " +
		"compared.",
})
