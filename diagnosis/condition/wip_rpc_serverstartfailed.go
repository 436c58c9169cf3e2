package condition

var ServerStartFailed = declare(spec{
	Code: "rpc.server-start-failed", Side: server,
	Summary: "The NFS server did not start",
	Explanation: "rpc.nfsd could open no socket or start no thread, so the server offers neither TCP nor " +
		"RDMA.",
	Fix: steps{
		do("Read its first error", "journalctl -b -u nfs-server"),
		do("Check that rpcbind runs (for NFSv3), that /proc/fs/nfsd is mounted, and that no other NFS server " +
			"holds port 2049"),
	},
	CausedBy: causes{ServiceName},
})
