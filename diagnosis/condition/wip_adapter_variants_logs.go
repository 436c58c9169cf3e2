package condition

var _ = FirmwareFailure.Variant("broadcom-roce", spec{
	Fix: steps{
		do("Update the adapter's firmware with Broadcom's tool, and power the host off and on. See which it runs",
			"devlink dev info"),
		do("If this host does not need RoCE, keep the driver out",
			"echo 'blacklist bnxt_re' > /etc/modprobe.d/bnxt_re.conf"),
	},
})

var _ = PCIError.Variant("corrected", spec{
	Explanation: "No data was lost, but many such errors mean a poor signal between the card and the board, and " +
		"cost bandwidth.",
	Fix: PCIeErrors.Fix,
})
