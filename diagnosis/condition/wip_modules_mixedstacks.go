package condition

var MixedStacks = declare(spec{
	Code:    "modules.mixed-stacks",
	Summary: "rpcrdma comes from the kernel, and the RDMA core from a vendor",
	Explanation: "A vendor's OFED replaces ib_core and rdma_cm. The inbox rpcrdma was built against the " +
		"kernel's own, so loading it fails with \"disagrees about version of symbol\" or \"Invalid argument\".",
	Fix: steps{
		do("Confirm it", "modprobe rpcrdma"),
		do("With MLNX_OFED or DOCA, install its NFS/RDMA package (mlnx-nfsrdma-dkms or kmod-mlnx-nfsrdma; " +
			"mlnxofedinstall --with-nfsrdma), or go back to the distribution's inbox drivers"),
	},
	CausedBy: causes{InUse},
})

// TWIN modules.symbol-mismatch: A module was built against another RDMA stack than the one that is loaded
// TWIN   The module cannot load because its symbols do not match the loaded ib_core, rdma_cm or driver. This mismatch comes from mixing the distribution's inbox modules with a vendor's OFED or DOCA stack, or from a kernel update without a rebuild.
// TWIN   - See where each comes from:  modinfo -n rpcrdma ib_core rdma_cm
// TWIN   - Use one stack. With MLNX_OFED or DOCA, install its NFS/RDMA package (mlnx-nfsrdma, or --with-nfsrdma) and rebuild other modules against it; or remove it and use the inbox drivers.
// TWIN   - Rebuild the initramfs and reboot, so that no old module stays loaded.
