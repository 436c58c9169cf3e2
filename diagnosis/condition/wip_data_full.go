package condition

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
	Fix: steps{
		do("Remove some files, or have the quota raised", "quota -s"),
	},
})
