package condition

var FirmwareMismatch = declare(spec{
	Code:    "adapter.firmware-mismatch",
	Summary: "The adapter's firmware and its driver do not fit each other",
	Explanation: "The driver needs a feature or a setting that this firmware does not accept, so the adapter may " +
		"register no RDMA device. Either can be the older one.",
	Fix: steps{
		do("Update the adapter's firmware (an OEM card takes the OEM's image), or use the kernel or vendor's " +
			"driver that goes with it"),
	},
})

var _ = FirmwareMismatch.Variant("recovery-mode", spec{
	Explanation: "A firmware update was cut short, or the card's recovery jumper is set.",
	Fix: steps{
		do("Burn the firmware for this exact card with flint or mstflint, and power the host off and on"),
	},
})

var _ = FirmwareMismatch.Variant("file-missing", spec{
	Explanation: "The driver loads this adapter's firmware from a file at each start.",
	Fix: steps{
		do("Install the distribution's firmware package (linux-firmware), rebuild the initramfs and reboot"),
	},
})
