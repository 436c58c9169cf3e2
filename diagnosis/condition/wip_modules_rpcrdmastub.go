package condition

var RPCRDMAStub = declare(spec{
	Code:    "modules.rpcrdma-stub",
	Summary: "The vendor's NFS/RDMA module is missing, or is an empty stub",
	Explanation: "MLNX_OFED and DOCA replace the kernel's RDMA modules, so the inbox rpcrdma no longer fits. Their " +
		"own builds for some kernels only. Without it they leave a dummy that loads, shows in lsmod and does nothing.",
	Fix: steps{
		installVendorNFSRDMA,
		do("Load the real module", "modprobe -r rpcrdma && modprobe rpcrdma"),
	},
})
