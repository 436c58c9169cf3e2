package condition

var NeedsRDMACM = declare(spec{
	Code:    "tool.needs-rdma-cm",
	Summary: "A test ran on iWARP without the connection manager",
	Explanation: "An iWARP connection is a TCP connection, which only rdma_cm can set up. The pingpongs " +
		"never use it, and perftest only when told to, so this run says nothing about the network.",
	Fix: steps{
		testByRoute,
	},
})
