package condition

var ToolTeardown = declare(spec{
	Code: "tool.teardown", Severity: warning,
	Summary: "A test failed while cleaning up",
	Explanation: "After the test the two ends race to disconnect, and the slower finds the connection closed, " +
		"above all on iWARP. That is harmless if the results were printed.",
	Fix: steps{
		do("Go by the results above the message"),
	},
})
