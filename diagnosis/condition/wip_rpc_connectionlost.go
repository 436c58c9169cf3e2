package condition

var ConnectionLost = declare(spec{
	Code: "rpc.connection-lost", Severity: warning, Symptom: true,
	Summary: "The RDMA connection broke",
	Explanation: "The connection ended in an error, and the client makes a new one. This line does not say " +
		"why.",
	Fix: steps{
		do("Look for the first error before it, on the client and on the server"),
		do("Test the path", "nfsrdma-doctor diagnose"),
	},
	CausedBy: append(causes{NoListener}, breaksConnections...),
})
