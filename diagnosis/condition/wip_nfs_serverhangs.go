package condition

var ServerHangs = declare(spec{
	Code: "nfs.server-hangs", Confidence: possible, Side: server,
	Summary: "An nfsd thread is stuck",
	Explanation: "The thread waits inside the NFS server itself, and not in its transport or a file " +
		"system. That is mostly a kernel bug in the handling of NFSv4 sessions, callbacks or delegations.",
	Fix: steps{
		do("Upgrade the server's kernel. Only a reboot frees the thread"),
		do("Until then do without delegations, from the next start of nfsd", "sysctl fs.leases-enable=0"),
	},
	CausedBy: causes{RPCKernelCrash, DataFrozen},
})
