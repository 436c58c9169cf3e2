package condition

import "slices"

var ServerIOError = declare(spec{
	Code: "data.server-io-error", Side: server,
	Summary: "The server's own storage fails to read or write the file",
	Explanation: "The disk, the array or the file system fails. Clients of an export on it get I/O errors or hang, " +
		"over RDMA and TCP alike.",
	Fix: slices.Concat(
		steps{
			onServer("Read the same place there",
				"dd if={stored_file} of=/dev/null bs=4096 skip={block} count=1 iflag=direct").If(known("block")),
			onServer("Test the export without NFS",
				"nfsrdma-doctor verify {stored_subject|FILE}").If(unknown("block")).If(unknown("local")),
		},
		whereStored(
			lookAtDisk,
			do("See whether the device is behind an export", "findmnt", "exportfs -v").If(unknown("stored_subject")),
			do("Repair or replace the disk, and restore the damaged files from a backup"),
		),
	),
})
