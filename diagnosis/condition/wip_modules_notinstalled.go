package condition

var NotInstalled = declare(spec{
	Code:    "modules.not-installed",
	Summary: "A module that RDMA needs is not installed for this kernel",
	Explanation: "The running kernel has no such module. Distributions ship it in an extra package, and " +
		"some releases of MLNX_OFED leave NFS/RDMA out.",
	Fix: steps{
		do("Install the package that has it: linux-modules-extra on Ubuntu, kernel-modules-extra on RHEL, " +
			"mlnx-nfsrdma with MLNX_OFED or DOCA"),
		do("After a kernel update, reboot into the kernel whose modules are installed"),
	},
})
