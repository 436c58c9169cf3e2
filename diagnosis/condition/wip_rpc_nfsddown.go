package condition

var NFSDDown = declare(spec{
	Code: "rpc.nfsd-down", Side: server,
	Summary: "The server is up, but its NFS service is not running",
	Explanation: "The network works, but nfsd is stopped, so nothing listens over RDMA or TCP. Hard mounts hang " +
		"until it is back.",
	Fix: steps{
		onServer("See why nfsd stopped, and start it", "journalctl -u nfs-server -b | tail",
			"systemctl start nfs-server"),
		onServer("Then check that it listens for RDMA too", "cat /proc/fs/nfsd/portlist"),
	},
	CausedBy: causes{ServerStartFailed},
})
