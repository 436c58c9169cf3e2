package condition

var ConnectionLost = declare(spec{
	Code: "rpc.connection-lost", Severity: warning, Symptom: true,
	Summary:     "The RDMA connection broke",
	Explanation: "The connection ended in an error, and the client makes a new one. The cause is elsewhere.",
	Fix: steps{
		onBoth("Look for the first error before it in the kernel's log"),
		onClient("Test the path", "nfsrdma-doctor diagnose"),
	},
	CausedBy: append(causes{NoListener}, breaksConnections...),
})
