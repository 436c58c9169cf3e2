package condition

var TestPeerLeft = declare(spec{
	Code: "tool.test-peer-left", Side: server,
	Summary: "The traffic server ended in mid-test",
	Explanation: "Its host closed the TCP side channel, so the network works and the program is gone: it " +
		"was stopped, was killed or crashed. RDMA errors at that moment are the result.",
	Fix: steps{
		do("Read the server's last output, and its host's kernel log"),
		do("On the other host, start the test's server", "nfsrdma-doctor traffic serve"),
	},
})
