package condition

var RPCRDMAMissing = declare(spec{
	Code: "modules.rpcrdma-missing", Confidence: certain,
	Summary: "The kernel cannot load rpcrdma, its transport for NFS over RDMA",
	Explanation: "Without rpcrdma (svcrdma and xprtrdma on old kernels, which never load them on demand) a mount " +
		"fails with \"an incorrect mount option was specified\" and a server cannot listen. Other RDMA programs " +
		"still work.",
	Fix: steps{
		do("Load it, and read dmesg if that fails",
			"modprobe rpcrdma || modprobe -a svcrdma xprtrdma").If(unknown("no_file")),
		do("If it is not installed, install the running kernel's modules (Ubuntu: linux-modules-extra-$(uname -r)), " +
			"or boot the kernel that has its own").If(unknown("vendor_stack")),
		installVendorNFSRDMA.If(unknown("inbox_stack")),
		do("Load it", "modprobe rpcrdma").If(known("no_file")),
	},
	CausedBy: causes{
		MixedStacks, ModulesUnsigned, NotInstalled, RPCRDMAStub, ServerStartFailed, TLSOverRDMA,
	},
})

var RPCRDMAForbidden = RPCRDMAMissing.Variant("forbidden", spec{
	Fix: steps{
		do("Remove the setting in {file} (modules_disabled lasts until a reboot)"),
		do("Load it", "modprobe rpcrdma"),
	},
})
