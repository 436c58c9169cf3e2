package condition

var NFSDDown = declare(spec{
	Code: "rpc.nfsd-down", Side: server,
	Summary: "The server is up, but its NFS service is not running",
	Explanation: "The host refuses connections to the NFS ports, so the network works and nfsd is stopped. " +
		"A hard mount hangs until nfsd is back.",
	Fix: steps{
		onServer("See why nfsd stopped, and start it", "systemctl status nfs-server; systemctl start nfs-server"),
		do("Then check that it listens for RDMA too (rdma=y under [nfsd] in /etc/nfs.conf)",
			"cat /proc/fs/nfsd/portlist"),
	},
	CausedBy: causes{ServerStartFailed},
})

// TWIN rpc.server-stopped: The NFS server is not running
// TWIN   nfsd has no threads, so nothing listens, over RDMA or TCP. Hard mounts hang until it is back.
// TWIN   - Start it on the server:  systemctl start nfs-server
// TWIN   - If it does not start, see why:  journalctl -u nfs-server -b

// TWIN rpc.server-unregistered: rpcinfo lists no NFS service on the server
// TWIN   rpcbind answers, but nfsd has not registered with it, so the NFS server is most likely stopped.
// TWIN   - Start it on the server:  systemctl start nfs-server
// TWIN   - If it does not start, see why:  journalctl -u nfs-server -b
