package condition

var RPCRDMAStub = declare(spec{
	Code:    "modules.rpcrdma-stub",
	Summary: "rpcrdma is a vendor's empty stub",
	Explanation: "MLNX_OFED and DOCA replace the kernel's RDMA modules. Installed without NFS/RDMA, they " +
		"put a dummy rpcrdma in place of the real one: it loads, shows in lsmod and does nothing.",
	Fix: steps{
		do("With MLNX_OFED or DOCA, install its NFS/RDMA package (mlnx-nfsrdma-dkms or kmod-mlnx-nfsrdma; " +
			"mlnxofedinstall --with-nfsrdma), or go back to the distribution's inbox drivers"),
		do("Load the real module", "modprobe -r rpcrdma && modprobe rpcrdma"),
	},
})

// TWIN modules.vendor-build: The vendor's NFS/RDMA module is missing or does not build
// TWIN   MLNX_OFED and DOCA replace the RDMA core, so the inbox rpcrdma no longer fits. Their own comes in the package mlnx-nfsrdma, for some kernels only; without it they leave a dummy module that loads and does nothing.
// TWIN   - Install mlnx-nfsrdma (--with-nfsrdma) from a release that supports this kernel, or go back to the inbox drivers.
