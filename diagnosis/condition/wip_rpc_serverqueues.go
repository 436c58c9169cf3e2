package condition

var ServerQueues = declare(spec{
	Code: "rpc.server-queues", Severity: warning, Side: server,
	Summary: "The server's RDMA queues hold its clients back",
	Explanation: "svc_rdma.max_requests limits the calls that a connection may have under way, and sizes " +
		"its send queue. rdma_stat_sq_starve counts each time that a thread had to wait for room in that queue.",
	Fix: steps{
		do("Raise it; new connections then get more", "sysctl -w sunrpc.svc_rdma.max_requests=128"),
	},
})
