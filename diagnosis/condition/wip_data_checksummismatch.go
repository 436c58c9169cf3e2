package condition

import "slices"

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
	Fix: steps{
		do("Leave --checksum out: a pattern file needs none"),
	},
})
