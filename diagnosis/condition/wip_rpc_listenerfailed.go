package condition

var ListenerFailed = declare(spec{
	Code: "rpc.listener-failed", Side: server,
	Summary:     "The server could not set up its RDMA listener",
	Explanation: "nfsd goes on serving TCP, but nothing listens for RDMA, so RDMA mounts are refused.",
	Fix: steps{
		do("Set both rdma=y and rdma-port=20049 under [nfsd] in /etc/nfs.conf (rdma=20049 with nfs-utils before " +
			"2.4.2), and restart nfs-server"),
		do("Check for 'rdma 20049'", "cat /proc/fs/nfsd/portlist"),
	},
	CausedBy: causes{NoDevice, AdapterUnsupported, RPCRDMAMissing},
})

// TWIN rpc.server-config: nfs.conf means to switch RDMA on, but gives no listener
// TWIN   nfsd then starts on TCP alone, and at most one line in the journal says so.
// TWIN   - Add the listener now:  echo rdma 20049 > /proc/fs/nfsd/portlist
// TWIN   - Keep it across restarts, in /etc/nfs.conf:  nfsconf --set nfsd rdma y && nfsconf --set nfsd rdma-port 20049
