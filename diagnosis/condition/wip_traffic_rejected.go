package condition

var TrafficRejected = declare(spec{
	Code:    "traffic.rejected",
	Summary: "The peer rejected a test's connect request",
	Explanation: "The reject came from the peer, so the fabric carried the request and the answer. Most " +
		"often nothing listens on that port on the device that got the request: the server was not running yet or " +
		"had exited, or listens on another port or on an address of another adapter.",
	Fix: steps{
		do("Start the server first, on the same port, and let it listen on every address", "rping -s -v"),
		do("While it runs, list the server's listeners", "rdma resource show cm_id"),
	},
	CausedBy: causes{ARPFlux, ToolEndsDiffer},
})
