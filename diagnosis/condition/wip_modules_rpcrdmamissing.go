package condition

var RPCRDMAMissing = declare(spec{
	Code: "modules.rpcrdma-missing", Confidence: certain,
	Summary: "The kernel has no rpcrdma module",
	Explanation: "rpcrdma is the kernel's transport for NFS over RDMA. Without it a mount fails with \"an " +
		"incorrect mount option was specified\" and a server cannot listen, although user-space RDMA programs " +
		"work.",
	Fix: steps{
		do("Install or reinstall the running kernel's modules (Ubuntu: linux-modules-extra-$(uname -r)), or boot " +
			"the kernel whose modules are installed"),
		do("With MLNX_OFED or DOCA, install its NFS/RDMA package (mlnx-nfsrdma-dkms or kmod-mlnx-nfsrdma; " +
			"mlnxofedinstall --with-nfsrdma), or go back to the distribution's inbox drivers"),
		do("Load it", "modprobe rpcrdma"),
	},
	CausedBy: causes{
		MixedStacks, ModulesUnsigned, NotInstalled, RPCRDMAStub, ServerStartFailed, TLSOverRDMA,
	},
})

// TWIN modules.no-transport: The kernel has no RPC-over-RDMA transport
// TWIN   The rpcrdma module (svcrdma and xprtrdma on old kernels) is not loaded, and could not be loaded on demand. Old kernels never load it by themselves; some releases of MLNX_OFED replace it with an empty stub, or drop it.
// TWIN   - Load it, and read dmesg if that fails:  modprobe rpcrdma || modprobe -a svcrdma xprtrdma
// TWIN   - With MLNX_OFED or DOCA, install its mlnx-nfsrdma package, or go back to the inbox drivers.
