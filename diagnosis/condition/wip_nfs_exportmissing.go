package condition

var ExportMissing = declare(spec{
	Code: "nfs.export-missing", Side: server,
	Summary: "The server has no such export for this host",
	Explanation: "The transport works. The path is mistyped, does not exist or is not exported. To NFSv4, " +
		"an export that is meant for other clients looks the same.",
	Fix: steps{
		do("Compare the path with what the server exports. On the server", "exportfs -v"),
		do("If it is missing, add it to /etc/exports, and then", "exportfs -ra"),
	},
	CausedBy: causes{ExportDenied},
})
