package condition

var WrongData = declare(spec{
	Code:    "traffic.wrong-data",
	Summary: "A test received other bytes than were sent",
	Explanation: "Every transfer reported success, so the corruption is where no checksum guards: in a host's " +
		"memory, PCIe bus, adapter or driver, or in a device that rewrites packets. NFS would pass such data on " +
		"without an error.",
	Fix: steps{
		do("Stop writing valuable data over this path"),
		do("Repeat the test with the same size at both ends, and then against a third host, to see which one the " +
			"damage follows"),
		do("On that host, look for memory, PCIe and IOMMU errors, and update the driver and the firmware",
			"dmesg | nfsrdma-doctor analyze -"),
	},
	CausedBy: causes{FirmwareFailure},
})
