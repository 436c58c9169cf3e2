package condition

var StaleHandle = declare(spec{
	Code: "nfs.stale-handle", Confidence: certain, Side: server,
	Summary: "The server no longer knows the directory that is mounted",
	Explanation: "The export was withdrawn, its directory was removed or replaced, or its file system came back with " +
		"another fsid. If only one file is stale, another client removed it, which is ordinary. The path to the " +
		"server works, since the server says so itself.",
	Fix: steps{
		onServer("See that the directory exists and is exported to this client", "exportfs -v"),
		onClient("Then unmount it, and mount it again", "umount -l {mount}"),
	},
	CausedBy: causes{ExportMissing},
})

var StaleFile = StaleHandle.Variant("one-file", spec{
	Severity: warning,
	Summary:  "The server no longer knows a file that was open",
	Explanation: "The mount itself is sound. The file, or a directory above it, was removed or replaced on the " +
		"server or from another client.",
	Fix: steps{
		do("Try again when nothing else changes the file"),
	},
})
