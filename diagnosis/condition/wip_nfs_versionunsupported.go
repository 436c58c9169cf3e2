package condition

var VersionUnsupported = declare(spec{
	Code: "nfs.version-unsupported", Confidence: certain, Side: server,
	Summary: "The server does not offer the NFS version",
	Explanation: "The transport works, and the version is switched off on the server. mount says \"Protocol " +
		"not supported\".",
	Fix: steps{
		onServer("See the versions", "cat /proc/fs/nfsd/versions"),
		do("Switch it on under [nfsd] in /etc/nfs.conf, and restart nfs-server"),
	},
})

// TWIN nfs.trace-unsupported: The server does not offer what the client asks for
// TWIN   The transport works. The NFS version is switched off on the server, or the port belongs to another service.
// TWIN   - On the server, see which versions are on, and mount with one of them:  cat /proc/fs/nfsd/versions
