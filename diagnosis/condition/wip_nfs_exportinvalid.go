package condition

var ExportInvalid = declare(spec{
	Code: "nfs.export-invalid", Side: server,
	Summary:     "The server cannot export a directory",
	Explanation: "exportfs rejected an entry of /etc/exports, so clients cannot mount it.",
	Fix: steps{
		onServer("Correct the entry (tmpfs, FUSE and overlay file systems need fsid=N), and export again",
			"exportfs -ra"),
	},
})

var _ = ExportInvalid.Variant("ganesha", spec{
	Explanation: "Ganesha rejected an EXPORT block or could not open its file system, so clients cannot mount it " +
		"over any transport.",
	Fix: steps{
		do("Read the errors before this one in Ganesha's log, and check the block's Path, Pseudo and FSAL"),
	},
})
