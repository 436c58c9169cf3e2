package condition

var TransferFailed = declare(spec{
	Code: "traffic.transfer-failed", Confidence: possible, Side: eitherSide,
	Summary: "RDMA connects, but transfers fail",
	Explanation: "Bursts that overrun a switch without flow control, a bad link, or an adapter that cannot reach " +
		"its host's memory (IOMMU, firmware) all do this.",
	Fix: steps{
		onBoth("Read the kernel log for adapter and IOMMU errors", "dmesg | tail -50"),
		onBoth("Look for drops and errors on the port, and on the switch ports between", "rdma statistic show"),
		do("Test RDMA without NFS, with 'nfsrdma-doctor traffic serve' on the server",
			"nfsrdma-doctor traffic run {server}").If(unknown("peer")),
	},
	CausedBy: append(causes{
		PortErrors, ServerUnreachable, PathMTU, MTUMismatch, TrafficFiltered, PacketLoss, TestPeerLeft,
	}, deadLink...),
})

// TransferUnexplained yields to any other fault, as the test that sees it also looks for the causes.
var TransferUnexplained = TransferFailed.Variant("unexplained", spec{Symptom: true})
