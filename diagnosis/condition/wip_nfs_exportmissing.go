package condition

var ExportMissing = declare(spec{
	Code: "nfs.export-missing", Side: server,
	Summary: "The server has no such export for this host",
	Explanation: "The transport works. The path is mistyped, was removed or renamed, or is not exported. To NFSv4, " +
		"an export that is meant for other clients looks the same.",
	Fix: steps{
		onServer("Compare {export|the path} with what is exported", "exportfs -v"),
		onClient("NFSv4 paths start at the export that has fsid=0 (the pseudo-root), so leave its path out"),
		onServer("If it is missing, see that the directory exists and is in /etc/exports, and load that",
			"exportfs -rav"),
		onClient("If a mount of it stays stale, unmount it and mount it again", "umount -l {mount}").If(known("mount")),
	},
	CausedBy: causes{ExportDenied},
})
