package condition

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

var ChecksumMismatch = declare(spec{
	Code: "data.checksum-mismatch", Side: server,
	Summary:     "The file does not have the checksum that it should have",
	Explanation: "Either the file is damaged, or the checksum is of another version of it.",
	Fix: slices.Concat(
		steps{
			onServer("Take the checksum again, with the program that made it",
				"{digest_command|sha256sum} {stored_file|FILE}").If(unknown("local")),
			do("Restore a damaged file from a good copy; cmp -l shows where they differ"),
		},
		whereStored(lookAtDisk),
	),
	CausedBy: causes{ClientWrongBytes, ServerWrongBytes, DataCorrupt},
})

var ChecksumOfOtherFile = ChecksumMismatch.Variant("other-file", spec{
	Side:        eitherSide,
	Explanation: "Every byte of this pattern file is as it was written, so the checksum belongs to another file.",
	Fix:         steps{do("Leave --checksum out: a pattern file needs none")},
})

var ChecksumsDiffer = declare(spec{
	Code: "data.checksums-differ", Side: eitherSide,
	Summary: "Two copies of one file differ",
	Explanation: "The same content gave different checksums, with no error. Unless the file changed in " +
		"between, this is silent corruption. Several kernels corrupt RDMA transfers that are small or not aligned " +
		"to a page.",
	Fix: steps{
		do("Stop writing through this mount, or mount with proto=tcp"),
		do("Find which side and which sizes corrupt data", "nfsrdma-doctor verify {mount}"),
		do("Upgrade the kernel on both ends"),
	},
})

var ContentUnknown = declare(spec{
	Code: "data.content-unknown", Severity: note, Confidence: certain,
	Summary: "A file was read without errors, but what it should hold is not known",
	Explanation: "Errors, hangs and reads that disagree would have shown. Bytes that are wrong in the same " +
		"way each time, as after damage on the server's disk, show only against a checksum or in a pattern file.",
	Fix: steps{do("Give the file's known checksum with --checksum")},
})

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

var DiskUntested = declare(spec{
	Code: "data.disk-untested", Severity: note, Confidence: certain,
	Summary: "The right bytes arrived, which proves the way to the server but not its disk",
	Explanation: "A server answers from its cache when it can. A disk that damages data shows only once the file has " +
		"left the server's memory, or in a direct read on the server itself.",
	Fix: steps{onServer("Read past the cache", "nfsrdma-doctor verify {arguments|FILE}")},
})

var ExpectedBandwidth = declare(spec{
	Code: "data.expected-bandwidth", Severity: warning, Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "A mount reads more slowly than the site expects",
	Explanation: "The link, the server's storage or other load may limit it, and a short read understates " +
		"a fast mount.",
	Fix: steps{
		do("Measure over a larger file", "nfsrdma-doctor verify {mount}"),
		do("Measure the network alone, with 'nfsrdma-doctor traffic serve' on the server",
			"nfsrdma-doctor traffic run {server}"),
	},
	CausedBy: causes{ExpectedRate, SlowResult, TransferFailed},
})

var DataFrozen = declare(spec{
	Code: "data.frozen", Side: server,
	Summary: "The exported file system is frozen, or its disk has stalled",
	Explanation: "A snapshot or a backup that does not finish leaves a file system frozen, and a failing disk stalls " +
		"it. The transport is not at fault. On a server each waiting call holds a thread, and with none left NFS " +
		"hangs for all clients, over TCP too.",
	Fix: slices.Concat(
		whereStored(
			do("See who waits for what", "ps -eo stat,wchan:32,comm | grep ^D"),
			do("If it is frozen and no snapshot is under way, thaw it at its mount point",
				"fsfreeze --unfreeze {stored_mount|DIRECTORY}"),
			lookAtDisk,
			do("Look for a slow disk", "iostat -x 1 5"),
		),
		steps{
			do("If it takes writes again, let this host forget the waiting call", "rm {record}").If(known("record")),
		},
	),
})

var lookAtDisk = do("Look for disk and file system errors", "dmesg --level=err,warn | tail -50")

// whereStored puts steps on the server or, if the scene has the name "local", on the host that was judged.
func whereStored(all ...diagnosis.Step) steps {
	var placed steps
	for _, step := range all {
		remote := step.If(unknown("local"))
		remote.Host = server
		placed = append(placed, remote, step.If(known("local")))
	}
	return placed
}

var DataFull = declare(spec{
	Code: "data.full", Confidence: certain, Side: server,
	Summary: "The file system is full",
	Explanation: "Reads work, and writes fail for want of space, inodes or quota. On NFS a program often learns of " +
		"that only when it closes the file, and is left with an empty or short one.",
	Fix: whereStored(
		do("See what has run out", "df -h {stored_mount|}", "df -i {stored_mount|}"),
		do("Free some space or enlarge the file system. See what fills it",
			"du -xh --max-depth=2 {stored_mount|DIRECTORY} | sort -h | tail"),
	),
})

var OutOfInodes = DataFull.Variant("inodes", spec{
	Explanation: "Existing files can be read and written, but no new one can be made.",
	Fix: whereStored(
		do("Remove files. See where the most are", "du -x --inodes {stored_mount|DIRECTORY} | sort -n | tail"),
	),
})

var OverQuota = DataFull.Variant("quota", spec{
	Severity:    warning,
	Summary:     "The user's quota is full",
	Explanation: "This user can write no more. Other users are not affected.",
	Fix:         steps{do("Remove some files, or have the quota raised", "quota -s")},
})

var ScratchLeft = declare(spec{
	Code: "data.scratch-left", Severity: note, Confidence: certain,
	Summary: "A file that this program began to write could not be removed",
	Explanation: "It holds only a test pattern. If the server was still to create it, it appears when the " +
		"server recovers.",
	Fix: steps{do("Remove it when the file system works again", "rm -f {file}")},
})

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
			do("See whether an exported file system is on that disk", "lsblk").If(unknown("stored_subject")),
			do("Repair or replace the disk, and restore the damaged files from a backup"),
		),
	),
})
