package condition

var ToolNoServer = declare(spec{
	Code:    "tool.no-server",
	Summary: "A test's client cannot reach its server over TCP",
	Explanation: "The two ends first meet over an ordinary TCP connection. That failed, so RDMA was not tested " +
		"and may be sound. The test's server was not started, has exited or is stuck, it listens on another port " +
		"or address family, or a firewall or a missing route is in the way.",
	Fix: steps{
		onServer("Start the test's server", "nfsrdma-doctor traffic serve").If(known("peer")),
		onServer("Start the same program first, with no address. It serves one client and " +
			"exits").If(unknown("peer")),
		onServer("See that it is listening, and open that port in the firewall", "ss -ltnp"),
	},
	CausedBy: causes{
		CreateFailed, RegisterFailed, ToolNotActive, ServerUnreachable, ToolCannotListen, ToolUsage,
		ToolWrongDevice, ToolEndsDiffer,
	},
})

var TestPortTaken = ToolNoServer.Variant("other-program", spec{
	Explanation: "Another program has that TCP port, or the traffic server is frozen. RDMA was not tested.",
	Fix: steps{
		onServer("Start the server anew on a free port, and name it here as HOST:PORT",
			"nfsrdma-doctor traffic serve --listen :PORT"),
	},
})

var TestDeclined = ToolNoServer.Variant("declined", spec{
	Explanation: "RDMA was not tested, and may be sound.",
	Fix:         steps{do("Remove the server's reason, and try again", "nfsrdma-doctor traffic run {peer}")},
})
