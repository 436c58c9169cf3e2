package condition

var WrongData = declare(spec{
	Code:    "traffic.wrong-data",
	Summary: "A test received other bytes than were sent",
	Explanation: "The transfers completed, but the content differs. Packets carry a checksum, so the " +
		"corruption is in a host: its driver, firmware, DMA mapping or memory.",
	Fix: steps{
		do("Do not trust NFS over this adapter until it is explained. Repeat with the same size at both ends, "+
			"then against a third host",
			"rping -c -V -C 1000 -a {server}"),
		do("Update the driver and the firmware, and look for PCIe, IOMMU and memory errors", "dmesg"),
	},
	CausedBy: causes{FirmwareFailure},
})

// TWIN traffic.test-corrupt: A payload arrived corrupted
// TWIN   Every completion reported success, so the damage is where no checksum guards: in a host's memory, on its PCIe bus, in an adapter, or in a device on the path that rewrites packets. NFS would pass such data on without an error.
// TWIN   - Stop writing valuable data over this path.
// TWIN   - Test each of the two hosts against a third, to see which one the damage follows.
// TWIN   - On that host, look for memory, PCIe and IOMMU errors:  dmesg | nfsrdma-doctor analyze -
