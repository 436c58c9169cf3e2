package condition

var AdapterRemoved = declare(spec{
	Code: "adapter.removed", Severity: warning,
	Summary: "The RDMA device went away under a mount",
	Explanation: "The driver was unloaded or reset the adapter. The mount waits until a device with its " +
		"address is back.",
	Fix: steps{
		do("Unmount before the driver is unloaded or restarted. If nobody did that, look for the adapter's " +
			"errors just before"),
	},
	CausedBy: causes{DriverCrash},
})

// TWIN adapter.trace-device-lost: The RDMA device went away or failed under a connection
// TWIN   The driver was unloaded, or it reset the adapter after a firmware or PCI error. Every connection on the device ends.
// TWIN   - Look for the driver's messages at that time:  dmesg -T
