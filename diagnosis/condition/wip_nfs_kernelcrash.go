package condition

var NFSKernelCrash = declare(spec{
	Code:    "nfs.kernel-crash",
	Summary: "The kernel failed inside its NFS code",
	Explanation: "The stack trace runs through NFS or the RPC layer, and not through RDMA code. That is a " +
		"kernel bug, though memory that the transport damaged earlier can cause it.",
	Fix: steps{
		do("Reboot, and upgrade to a newer kernel. See whether it also happens with proto=tcp"),
		do("If a current kernel does it too, send the whole trace to linux-nfs@vger.kernel.org"),
	},
	CausedBy: causes{RPCKernelCrash},
})
