package condition

var TrafficRejected = declare(spec{
	Code:    "traffic.rejected",
	Summary: "The peer rejected a test's connect request",
	Explanation: "The reject came from the peer, so the fabric carried the request and the answer. Most often " +
		"nothing listens on that port on the device that got the request: the server was not running yet or had " +
		"exited, or listens on another port or on an address of another adapter.",
	Fix: steps{
		onServer("Start the test first, on the same port, and let it listen on every address", "rping -s -v"),
		onServer("While it runs, list the listeners", "rdma resource show cm_id"),
		onBoth("If it was listening, read the kernel log, and compare the MTU and the addresses of the ports",
			"ibv_devinfo -v"),
	},
	CausedBy: causes{ARPFlux, ToolEndsDiffer},
})
