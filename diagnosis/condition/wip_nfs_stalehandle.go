package condition

var StaleHandle = declare(spec{
	Code: "nfs.stale-handle", Confidence: certain, Side: server,
	Summary: "The server no longer knows the directory that is mounted",
	Explanation: "The export was withdrawn, its directory was removed or replaced, or its file system came " +
		"back with another fsid. The path to the server works, since the server says so itself.",
	Fix: steps{
		onServer("See that the directory exists and is exported"),
		do("Unmount it here and mount it again"),
	},
	CausedBy: causes{ExportMissing},
})

// TWIN nfs.trace-stale: The server no longer knows a file handle
// TWIN   For one file this is ordinary: another client removed it. If every call gets it, the mounted directory was removed, or the export was withdrawn or has a new fsid.
// TWIN   - On the server, see that the directory exists and is exported:  exportfs -v
// TWIN   - Then unmount and mount again.
