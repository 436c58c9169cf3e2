package condition

var VersionOrTransport = declare(spec{
	Code: "nfs.version-or-transport", Confidence: possible,
	Summary: "The NFS version or the transport is not offered",
	Explanation: "The server has this NFS version switched off, or one of the ends has no RDMA transport " +
		"or listener. mount.nfs gives one message for all of them.",
	Fix: steps{
		onServer("Look for the version and for 'rdma 20049'", "cat /proc/fs/nfsd/versions /proc/fs/nfsd/portlist"),
		onClient("Load the module, and mount with port=20049 and another vers=", "modprobe rpcrdma"),
	},
	CausedBy: causes{NoListener, VersionUnsupported},
})
