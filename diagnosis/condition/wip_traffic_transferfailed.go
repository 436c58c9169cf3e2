package condition

var TransferFailed = declare(spec{
	Code: "traffic.transfer-failed", Confidence: possible, Side: eitherSide,
	Summary: "RDMA connects to the server, but transfers fail",
	Explanation: "Full packets cross, so it is not the MTU. Bursts that overrun a switch without flow " +
		"control, a bad link, or an adapter that cannot reach its host's memory (IOMMU, firmware) all do this.",
	Fix: steps{
		do("Read the kernel log of both hosts for adapter and IOMMU errors", "dmesg | tail -50"),
		do("Look for drops and errors on both ports, and on the switch ports between them", "rdma statistic show"),
		do("Test RDMA without NFS. On the server, and then with `traffic run SERVER` here",
			"nfsrdma-doctor traffic serve"),
	},
	CausedBy: append(causes{
		PortErrors, ServerUnreachable, PathMTU, MTUMismatch, TrafficFiltered, PacketLoss, TestPeerLeft,
	}, deadLink...),
})

var TransferUnexplained = TransferFailed.Variant("unexplained", spec{
	Symptom: true,
})

// TWIN traffic.test-transfer: An RDMA transfer failed
// TWIN   The connection was made, and then a transfer on it failed.
// TWIN   - Read the kernel log on both hosts:  dmesg | nfsrdma-doctor analyze -
