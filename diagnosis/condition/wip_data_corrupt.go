package condition

import "slices"

var DataCorrupt = declare(spec{
	Code: "data.corrupt", Side: server,
	Summary: "The file does not hold the bytes that were written to it",
	Explanation: "The bytes went wrong on the disk, in the file system or in memory, or on their way there when the " +
		"file was written.",
	Fix: slices.Concat(
		steps{
			onServer("Write a known file on its own disk, and read it back there",
				"nfsrdma-doctor verify --create {stored_test_file|/EXPORT/pattern.test} --size "+
					"1GiB").If(unknown("local")),
			onClient("Then read it; if both pass, the fault is in writing through the mount",
				"nfsrdma-doctor verify {test_file|MOUNT/pattern.test}").If(unknown("local")),
			do("Test the storage with a fresh file", "nfsrdma-doctor verify {directory}").If(known("local")),
		},
		whereStored(lookAtDisk),
	),
})
