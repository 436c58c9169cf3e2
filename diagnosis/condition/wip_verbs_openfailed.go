package condition

var OpenFailed = declare(spec{
	Code:    "verbs.open-failed",
	Summary: "A program cannot open an RDMA device",
	Explanation: "The device node in /dev/infiniband is missing or this user has no permission for it, as " +
		"in a container that sees every device in sysfs and holds only some. Otherwise the memlock limit is tiny, " +
		"or the provider library does not match the kernel's driver.",
	Fix: steps{
		do("Compare the uverbs nodes and their permissions with the devices",
			"ls -l /dev/infiniband /sys/class/infiniband_verbs"),
		do("Check the limit on locked memory", "ulimit -l"),
		do("Make the verbs libraries and the kernel's driver come from one source, the distribution's rdma-core "+
			"or one OFED release",
			"modinfo -n ib_uverbs; ldd \"$(command -v ibv_devinfo)\""),
	},
	CausedBy: causes{NoneListed, NoUmad, NoDeviceNode, NoProvider, VerbsMemlock, PortDown},
})

// TWIN verbs.query-failed: An RDMA device opens but refuses a simple query
// TWIN   No traffic was tried. A query fails when there is a mismatch between the user-space libraries and the kernel's driver, as with OFED's libraries on another kernel, or when the adapter's firmware has stopped.
// TWIN   - Make the verbs libraries and the kernel's driver come from one source, the distribution's rdma-core or one OFED release:  modinfo -n ib_uverbs; ldd "$(command -v ibv_devinfo)"
// TWIN   - Look for firmware errors:  dmesg | tail -50

// TWIN verbs.test-setup: One end of the traffic test cannot use its RDMA device
// TWIN   The test failed on that host, before it used the network. Programs need an active port, the device nodes, a provider and some locked memory; the kernel's NFS needs only the first.
// TWIN   - On that host, find what is missing:  nfsrdma-doctor diagnose --passive
