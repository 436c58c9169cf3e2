package condition

var ReadOnly = declare(spec{
	Code: "nfs.read-only", Severity: warning, Confidence: possible, Side: server,
	Summary: "The file system takes no writes",
	Explanation: "The mount or the export is read-only, or the server's file system turned so after an " +
		"error. Over RDMA the client has another address, which may match another line of the exports.",
	Fix: steps{
		onServer("Look for rw on the entry for the client's RDMA address", "exportfs -v; dmesg | tail"),
	},
	CausedBy: causes{ServerIOError},
})
