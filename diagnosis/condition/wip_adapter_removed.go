package condition

var AdapterRemoved = declare(spec{
	Code: "adapter.removed", Severity: warning,
	Summary: "The RDMA device was removed or reset while it was in use",
	Explanation: "The driver was unloaded, or it reset the adapter after a firmware or PCI error. Every " +
		"connection on it ended, and mounts wait until it is back.",
	Fix: steps{
		do("If nobody unloaded or restarted the driver, look for the adapter's errors at that time", "dmesg -T"),
		do("Next time, unmount before the driver is unloaded"),
	},
	CausedBy: causes{DriverCrash},
})
