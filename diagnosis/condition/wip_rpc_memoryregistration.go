package condition

var MemoryRegistration = declare(spec{
	Code:    "rpc.memory-registration",
	Summary: "The transport used memory that is not properly registered",
	Explanation: "An RDMA operation hit an access error: its memory region was not registered, had been " +
		"invalidated already, or is not mapped for DMA. The connection drops and is made again. That is a bug in " +
		"the transport or the driver, or an IOMMU at work; one such error also follows a call that a signal " +
		"interrupted.",
	Fix: steps{
		do("Upgrade the client's kernel, then the server's, and the adapter's firmware"),
		do("Look for IOMMU faults at the same time", "dmesg | grep -E 'DMAR|AMD-Vi'"),
	},
	CausedBy: causes{FirmwareFailure, KnownBug},
})
