package condition

var FirmwareMismatch = declare(spec{
	Code:    "adapter.firmware-mismatch",
	Summary: "The adapter's firmware and its driver do not fit each other",
	Explanation: "The driver needs a feature or a file that this firmware does not have, so the adapter " +
		"may register no RDMA device.",
	Fix: steps{
		do("Update the adapter's firmware (an OEM card takes the OEM's image), or use the driver release that " +
			"goes with it"),
	},
})
