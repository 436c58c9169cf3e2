package condition

var ToolNoServer = declare(spec{
	Code:    "tool.no-server",
	Summary: "A test's client cannot reach its server over TCP",
	Explanation: "Before any RDMA, the two ends meet over an ordinary TCP connection, and that failed. The " +
		"server was not started or had exited (it serves one client), listens on another port or address family, " +
		"or a firewall or a missing route is in the way.",
	Fix: steps{
		do("Start the same program on the server first, with no address, and keep it running"),
		onServer("See that it is listening, and open that port in the firewall", "ss -ltnp"),
	},
	CausedBy: causes{
		CreateFailed, RegisterFailed, ToolNotActive, ServerUnreachable, ToolCannotListen, ToolUsage,
		ToolWrongDevice, ToolEndsDiffer,
	},
})

// TWIN tool.test-server: No traffic server takes the test
// TWIN   The traffic tests need their own server on the other host. RDMA has not been tested, and may be sound.
// TWIN   - On the other host, start the test's server:  nfsrdma-doctor traffic serve
