package condition

var TCPMount = declare(spec{
	Code: "nfs.tcp-mount", Severity: warning, Confidence: certain, Side: client,
	Summary: "The mount runs over TCP, not RDMA",
	Explanation: "A mount uses RDMA only when its options ask for it. Without proto=rdma it uses TCP, even " +
		"on an RDMA network.",
	Fix: steps{
		do("Unmount it, and mount it again with proto=rdma,port=20049 and its other options"),
	},
	CausedBy: causes{
		NoDevice, NoDriver, AdapterUnsupported, RPCRDMAMissing, RPCRDMAStub, MixedStacks, PortDown, NoGID,
		RouteNotRDMA, SoftRoCEMisplaced,
	},
})
