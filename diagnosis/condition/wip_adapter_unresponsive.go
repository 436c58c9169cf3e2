package condition

var AdapterUnresponsive = declare(spec{
	Code:    "adapter.unresponsive",
	Summary: "An adapter does not answer the kernel's queries",
	Explanation: "Reading a port's state asks the adapter's firmware, which normally answers at once. A " +
		"query that hangs or fails means that the firmware has stopped, the adapter has dropped off the PCIe bus, " +
		"or its driver is stuck.",
	Fix: steps{
		do("See what the driver says", "dmesg | tail -50"),
		do("Reset the adapter by reloading its driver, or reboot. If it happens again, check its cooling and " +
			"update its firmware"),
	},
	CausedBy: causes{FirmwareFailure},
})

var TestStuck = AdapterUnresponsive.Variant("test-stuck", spec{
	Symptom: true,
})

// TWIN adapter.test-stuck: A traffic test did not return from the kernel
// TWIN   Every wait in the test has a deadline, so a call into the driver blocked. That happens when an adapter's firmware has stopped answering, or on a host that is starved of CPU.
// TWIN   - Look for the driver's complaints:  dmesg | nfsrdma-doctor analyze -
