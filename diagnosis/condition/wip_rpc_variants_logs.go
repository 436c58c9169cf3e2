package condition

var _ = ListenerFailed.Variant("refused", spec{
	Explanation: "nfsd takes an RDMA listener only while it runs, with rpcrdma loaded, an RDMA device, and no " +
		"listener on that port yet. Without one, RDMA mounts are refused.",
	Fix: steps{
		onServer("See which is missing",
			"rdma link; lsmod | grep rpcrdma; cat /proc/fs/nfsd/threads /proc/fs/nfsd/portlist"),
		onServer("If nfsd has no threads, start it", "systemctl start nfs-server"),
		addListener,
	},
})

var _ = ListenerFailed.Variant("not-root", spec{
	Explanation: "With sudo, the shell still opens the file as the user.",
	Fix:         steps{onServer("Write it with tee", "echo 'rdma 20049' | sudo tee /proc/fs/nfsd/portlist")},
})

var _ = ListenerFailed.Variant("old-nfs-utils", spec{
	Fix: steps{onServer("Add it after each start", "echo 'rdma 20049' > /proc/fs/nfsd/portlist")},
})

var _ = ListenerFailed.Variant("port-taken", spec{
	Explanation: "Most often nfsd listens there already, and nothing is wrong. Otherwise another program holds the " +
		"port.",
	Fix: steps{onServer("Look for 'rdma 20049'", "cat /proc/fs/nfsd/portlist")},
})

var _ = ListenerFailed.Variant("ganesha", spec{
	Explanation: "Ganesha needs a build with USE_NFS_RDMA, NFSRDMA among its Protocols, /dev/infiniband, and a " +
		"free port.",
	Fix: steps{
		onServer("Use such a build of Ganesha and libntirpc, or the kernel's NFS server. Check the device",
			"ibv_devinfo"),
	},
})

var _ = ProtocolError.Variant("callback-dropped", spec{
	Explanation: "The client had no slot for a callback, and drops the connection so that the server sends it " +
		"again.",
})
