package condition

var ToolCannotListen = declare(spec{
	Code:        "tool.cannot-listen",
	Summary:     "A test's server cannot listen on its port",
	Explanation: "An earlier server most likely still holds the port. No RDMA was tried.",
	Fix: steps{
		do("Find and end that server, or give both ends another port with -p", "ss -ltnp", "rdma resource show cm_id"),
	},
})
