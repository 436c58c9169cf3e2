package condition

var ToolTeardown = declare(spec{
	Code: "tool.teardown", Severity: warning,
	Summary: "A test failed while cleaning up",
	Explanation: "The error came in the teardown, after the test itself. The two ends race to disconnect, " +
		"and the slower finds the connection already closed, above all on iWARP. It is harmless if the results " +
		"were printed.",
	Fix: steps{
		do("Go by the results above the message. A newer version of the test may end more quietly"),
	},
})
