package condition

var TransportError = declare(spec{
	Code: "rpc.transport-error", Severity: warning, Confidence: possible,
	Summary: "The RPC-over-RDMA transport logged an error",
	Explanation: "This program does not know the message. It comes from the transport, and usually goes with a " +
		"dropped connection.",
	Fix: steps{
		do("Read the lines before it on both hosts, and upgrade the kernel if it is old"),
	},
	CausedBy: causes{
		ConnectFailed, RPCPostFailed, CreditOverrun, NoListener, SetupFailed, TransportHangs,
	},
})

var _ = TransportError.Variant("ganesha", spec{
	Fix: steps{
		do("Read Ganesha's log before it, check its limit on locked memory (LimitMEMLOCK), and upgrade Ganesha and " +
			"libntirpc"),
	},
})
