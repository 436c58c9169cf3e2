package condition

var AdapterUnresponsive = declare(spec{
	Code:    "adapter.unresponsive",
	Summary: "An adapter or its driver does not answer",
	Explanation: "A call into the driver hangs or fails, where it normally returns at once. The firmware has " +
		"stopped, the adapter has dropped off the PCIe bus, the driver is stuck, or the host is starved of CPU.",
	Fix: steps{
		do("See what the driver says", "dmesg | nfsrdma-doctor analyze -"),
		do("Reload the driver, or reboot. If it happens again, check the adapter's cooling and update its firmware"),
	},
	CausedBy: causes{FirmwareFailure},
})

var TestStuck = AdapterUnresponsive.Variant("test-stuck", spec{
	Symptom: true,
})
