package condition

var FirmwareFailure = declare(spec{
	Code:    "adapter.firmware-failure",
	Summary: "The adapter's firmware failed or stopped answering",
	Explanation: "The driver can no longer work with the adapter's firmware. Every RDMA connection on it " +
		"is lost until the adapter is reset, so mounts hang. The usual causes are a firmware bug, heat, and a " +
		"fault of the card or its PCIe slot.",
	Fix: steps{
		do("Reload the driver or reboot; if the adapter stays dead, power the host off and on"),
		do("Update the adapter's firmware to the release that the vendor pairs with this driver. See which it "+
			"runs",
			"ibv_devinfo | grep -E 'hca_id|fw_ver|board_id'"),
		do("If it returns, check the card's cooling and seating, and send these lines to the vendor"),
	},
	CausedBy: causes{AdapterOverheated, IOMMUFault, PCIError, AdapterPower, ToolQueueOverrun},
})

// TWIN adapter.health: The adapter's firmware reports an error
// TWIN   The driver watches the firmware's health. A reporter in the error state has not recovered; each recovery resets the adapter, which ends every RDMA connection on it.
// TWIN   - See what it recorded:  devlink health show
// TWIN   - Check the adapter's cooling, and update its firmware.
