package condition

var PCIError = declare(spec{
	Code:    "adapter.pci-error",
	Summary: "The adapter's PCIe link fails",
	Explanation: "The host lost its connection to the card. The cause is the slot, a riser, power, heat or the card " +
		"itself, and not the network.",
	Fix: steps{
		do("See what happened first", "dmesg | grep -iE 'aer|pcie|temp|firmware'"),
		do("Power the host off (a reboot may not do), and reseat the card or move it to another slot"),
		do("Check its airflow, and update the BIOS and the adapter's firmware"),
		do("If it happens when idle, boot with pcie_aspm=off"),
	},
})
