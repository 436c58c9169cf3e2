package condition

var ToolCannotListen = declare(spec{
	Code:    "tool.cannot-listen",
	Summary: "A test's server cannot listen on its port",
	Explanation: "The port is most likely in use by an earlier server that is still running. No RDMA was " +
		"tried.",
	Fix: steps{
		do("End the other server, or give both ends another port with -p. Find it with",
			"ss -ltnp; rdma resource show cm_id"),
	},
})
