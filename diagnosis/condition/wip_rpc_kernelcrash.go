package condition

var RPCKernelCrash = declare(spec{
	Code:    "rpc.kernel-crash",
	Summary: "The kernel failed inside the RPC-over-RDMA transport",
	Explanation: "The stack trace runs through the transport, so this is a kernel bug and no matter of " +
		"configuration. A mere warning may be harmless, but after a crash the host is unreliable.",
	Fix: steps{
		do("Reboot after a crash. Upgrade to a newer kernel, or ask its vendor for a backport of the fix. Until " +
			"then mount with proto=tcp"),
		do("If a current kernel does it too, send the whole trace to linux-nfs@vger.kernel.org"),
	},
	CausedBy: causes{KnownBug},
})
