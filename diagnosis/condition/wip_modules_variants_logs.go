package condition

var _ = RPCRDMAStub.Variant("stack-not-built", spec{
	Explanation: "Each release of MLNX_OFED or DOCA supports certain kernels only. Without its modules the host " +
		"has no RDMA stack, or a mixed one.",
	Fix: steps{
		do("Use a release that supports this kernel (mlnxofedinstall --add-kernel-support --with-nfsrdma), or go " +
			"back to the inbox drivers"),
	},
})

var _ = RPCRDMAMissing.Variant("not-built", spec{
	Explanation: "Kernels for small boards, virtual machines and appliances often leave it out.",
	Fix:         steps{do("Use the distribution's general kernel, or build this one with CONFIG_SUNRPC_XPRT_RDMA=m")},
})
