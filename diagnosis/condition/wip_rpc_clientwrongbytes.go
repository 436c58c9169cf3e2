package condition

var ClientWrongBytes = declare(spec{
	Code: "rpc.client-wrong-bytes", Side: client,
	Summary: "This client's kernel returns wrong bytes, while the server delivers the right ones",
	Explanation: "The file is sound on the server. The bytes go wrong in the client's NFS or RPC-over-RDMA code, or " +
		"in its memory, and no error tells programs so.",
	Fix: append(steps{do("Do not trust what this client has read from the mount")}, updateClient...),
})

var WrongBytesInEitherKernel = ClientWrongBytes.Variant("either-kernel", spec{
	Side:        eitherSide,
	Explanation: eitherKernel,
})

var WrongBytesAtTimes = ClientWrongBytes.Variant("intermittent", spec{
	Side: eitherSide, Confidence: possible,
	Explanation: "The file is sound on the server, so the bytes went wrong on their way, and no error told so. A " +
		"race in either kernel's RDMA code, bad memory or a faulty adapter can do this.",
	Fix: steps{
		do("Repeat this on another client; if it happens there too, the fault is the server's",
			"nfsrdma-doctor verify {subject|FILE}"),
		onBoth("Look for memory, PCIe and IOMMU errors", "dmesg --level=err,warn"),
		useTCPMeanwhile,
	},
})
