package condition

var ExportInvalid = declare(spec{
	Code: "nfs.export-invalid", Side: server,
	Summary:     "The server cannot export a directory",
	Explanation: "exportfs rejected an entry of /etc/exports, so clients cannot mount it.",
	Fix: steps{
		do("Correct the entry (tmpfs, FUSE and overlay file systems need fsid=N), and run exportfs -ra"),
	},
})
