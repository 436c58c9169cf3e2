package condition

var NoListener = declare(spec{
	Code: "rpc.no-listener", Side: server,
	Summary: "The NFS server has no RDMA listener on the mount's port",
	Explanation: "The server's adapter answers that nothing listens there, so the fabric works. nfsd " +
		"listens for RDMA only when told to, and forgets it at each restart. mount retries for two minutes and " +
		"then says \"Connection refused\".",
	Fix: steps{
		onServer("Add the listener", "echo 'rdma 20049' > /proc/fs/nfsd/portlist"),
		do("Keep it: set rdma=y under [nfsd] in /etc/nfs.conf"),
	},
	CausedBy: causes{
		ServerAddressNotRDMA, NFSDDown, ListenerFailed, ServerOtherPort, AcceptFailed,
	},
})

// TWIN rpc.server-no-listener: The NFS server has no RDMA listener
// TWIN   nfsd listens for RDMA only when it is told to. Until then it rejects every RDMA connection, and mount retries for two minutes before it says "Connection refused".
// TWIN   - Add the listener now:  echo rdma 20049 > /proc/fs/nfsd/portlist
// TWIN   - Keep it across restarts, in /etc/nfs.conf:  nfsconf --set nfsd rdma y && nfsconf --set nfsd rdma-port 20049

// TWIN rpc.mount-refused: The server refuses the connection
// TWIN   The refusal came from the server, so the network works. Nothing listens for NFS/RDMA on that port, or the mount named the wrong one.
// TWIN   - On the server, look for the line 'rdma 20049':  cat /proc/fs/nfsd/portlist
// TWIN   - If it is missing, set rdma=y and rdma-port=20049 under [nfsd] in /etc/nfs.conf. Until the next restart:  echo 'rdma 20049' > /proc/fs/nfsd/portlist
// TWIN   - Mount with port=20049, which old kernels do not assume.

// TWIN rpc.tool-rejected: A test finds no listener on the NFS/RDMA port
// TWIN   The server's RDMA stack answered, so the fabric works, but nfsd does not listen for RDMA on port 20049.
// TWIN   - On the server, look for "rdma 20049":  cat /proc/fs/nfsd/portlist
// TWIN   - Add the listener, with nfsd running:  echo 'rdma 20049' > /proc/fs/nfsd/portlist
// TWIN   - To keep it, set rdma=y and rdma-port=20049 under [nfsd] in /etc/nfs.conf.

// TWIN rpc.trace-rejected: The server rejects RDMA connections
// TWIN   The fabric carried the request and the answer. Nearly always nfsd has no RDMA listener on that port, or is not running. The flushed receives after the reject are its effect.
// TWIN   - On the server, look for "rdma 20049":  cat /proc/fs/nfsd/portlist
// TWIN   - If it is missing, set rdma=y and rdma-port=20049 under [nfsd] in /etc/nfs.conf, and then:  systemctl restart nfs-server
