package condition

var IPoIBError = declare(spec{
	Code: "network.ipoib-error", Severity: warning, Confidence: possible, Symptom: true,
	Summary: "IPoIB logged an error",
	Explanation: "IPoIB could not set up or use its queues. NFS/RDMA needs IPoIB to resolve addresses, and " +
		"new connections may fail.",
	Fix: steps{
		do("Look at the port, and for the adapter's errors before this line", "ibstat"),
		do("If it is in connected mode, try datagram mode", "cat /sys/class/net/{interface}/mode"),
	},
	CausedBy: causes{NoCarrier, LinkLost},
})
