package condition

var ToolUsage = declare(spec{
	Code:    "tool.usage",
	Summary: "A test refused its own options",
	Explanation: "This version or this device does not support an option, or a combination of them. No RDMA was " +
		"tried.",
	Fix: steps{
		do("Correct the command at both ends (see its --help), or start from the default options"),
	},
})

var DeviceNotListed = ToolUsage.Variant("device-not-listed", spec{
	Severity: warning,
	Summary:  "ibstat gives up at a device that it cannot describe",
	Explanation: "The device lacks a sysfs file that ibstat expects, as the Ethernet function of a cloud VM may. " +
		"That does not show a broken adapter, and ibstat never got to the devices after it.",
	Fix: steps{do("List the devices in another way, or name the device to ibstat", "rdma link", "ibv_devinfo")},
})
