package condition

var ServerFewThreads = declare(spec{
	Code: "rpc.server-few-threads", Severity: note, Side: server,
	Summary: "The server has too few threads for its clients",
	Explanation: "Each thread serves one call at a time, and one RDMA client alone may have 64 or more under way. " +
		"Their number also limits the connections: past that, nfsd closes the oldest.",
	Fix: steps{
		onServer("If it is slow or drops connections, raise threads= under [nfsd] in /etc/nfs.conf, and restart " +
			"nfs-server"),
	},
})
