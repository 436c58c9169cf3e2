package condition

var FirmwareFailure = declare(spec{
	Code:    "adapter.firmware-failure",
	Summary: "The adapter's firmware failed or stopped answering",
	Explanation: "Every RDMA connection on the adapter is lost until it is reset, so mounts hang. The usual causes " +
		"are a firmware bug, heat, and a fault of the card or its PCIe slot.",
	Fix: steps{
		do("As root, see what it recorded",
			"devlink health dump show pci/{pci} reporter {reporter}").If(known("reporter")),
		do("If it has not recovered, reload the driver or reboot; if it stays dead, power the host off and on"),
		do("Update the firmware to the release that the vendor pairs with this driver. See which it runs",
			"grep . /sys/class/infiniband/*/fw_ver"),
		do("If it happens again, check the card's cooling and seating, and send these lines to the vendor"),
	},
	CausedBy: causes{AdapterOverheated, IOMMUFault, PCIError, AdapterPower, ToolQueueOverrun},
})
