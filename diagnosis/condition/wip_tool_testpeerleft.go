package condition

var TestPeerLeft = declare(spec{
	Code: "tool.test-peer-left", Side: server,
	Summary: "The traffic server ended in mid-test",
	Explanation: "Its host closed the test's TCP connection, so the network works and the program was stopped, " +
		"was killed or crashed. RDMA errors at that moment are the result.",
	Fix: steps{
		onServer("Read the program's last output and the kernel log, and start it again",
			"nfsrdma-doctor traffic serve"),
	},
})
