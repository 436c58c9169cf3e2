package condition

var ServerFewThreads = declare(spec{
	Code: "rpc.server-few-threads", Severity: note, Side: server,
	Summary: "The server has fewer threads than clients",
	Explanation: "Each thread serves one call at a time, and one RDMA client alone may have 64 or more " +
		"under way.",
	Fix: steps{
		do("If the server is slow under load, raise threads= under [nfsd] in /etc/nfs.conf"),
	},
})

// TWIN rpc.server-overloaded: nfsd drops connections, since it has too few threads for them
// TWIN   The number of connections that nfsd keeps follows from its threads. Past that it closes the oldest, and those clients stall and reconnect.
// TWIN   - Raise threads= under [nfsd] in /etc/nfs.conf, and restart nfs-server.
