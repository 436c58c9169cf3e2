package condition

var MixedStacks = declare(spec{
	Code:    "modules.mixed-stacks",
	Summary: "A module was built against another RDMA stack than the one that is loaded",
	Explanation: "A vendor's OFED or DOCA replaces ib_core and rdma_cm. The distribution's inbox modules, rpcrdma " +
		"among them, then fail to load with \"disagrees about version of symbol\" or \"Invalid argument\". A kernel " +
		"update without a rebuild causes the same mismatch.",
	Fix: steps{
		do("See where each comes from", "modinfo -n rpcrdma ib_core rdma_cm"),
		installVendorNFSRDMA,
		do("Rebuild other modules against the stack that you keep, rebuild the initramfs, and reboot"),
	},
	CausedBy: causes{InUse},
})

var installVendorNFSRDMA = do("With MLNX_OFED or DOCA, install its NFS/RDMA package for this kernel " +
	"(mlnx-nfsrdma-dkms or kmod-mlnx-nfsrdma; mlnxofedinstall --with-nfsrdma), or go back to the distribution's " +
	"inbox drivers")
