package condition

var VersionUnsupported = declare(spec{
	Code: "nfs.version-unsupported", Confidence: certain, Side: server,
	Summary: "The server does not offer the NFS version",
	Explanation: "The transport works. The version is switched off on the server, or the port belongs to another " +
		"service. mount says \"Protocol not supported\".",
	Fix: steps{
		onClient("Mount with the version that works, vers={working_version}").If(known("working_version")),
		onServer("See which versions are on, and mount with one of them (vers=)",
			"cat /proc/fs/nfsd/versions").If(unknown("working_version")),
		onServer("To offer the other, switch it on under [nfsd] in /etc/nfs.conf, and restart nfs-server"),
	},
})
