package condition

var ExportFailed = declare(spec{
	Code: "nfs.export-failed", Confidence: possible, Side: server,
	Summary: "The server answers calls, but fails or hangs when asked for the export",
	Explanation: "To look an export up, nfsd asks rpc.mountd (for NFSv4 too) and reads the exported directory. " +
		"Either mountd is stopped or waits for a name service, or the exported file system fails.",
	Fix: steps{
		onServer("Check that mountd runs", "systemctl status nfs-mountd"),
		onServer("List the exported directory, and look for storage errors", "dmesg | tail -50"),
	},
	CausedBy: causes{PacketLoss, FlakyConnects, CallsFail, ServerIOError, DataFrozen},
})
