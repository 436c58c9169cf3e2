package condition

var PCIError = declare(spec{
	Code:    "adapter.pci-error",
	Summary: "The adapter's PCIe link fails",
	Explanation: "The host lost its connection to the card. That is the slot, a riser, power or the card " +
		"itself, and not the network.",
	Fix: steps{
		do("Power the host off, reseat the card or move it to another slot, and update the BIOS and the " +
			"adapter's firmware"),
		do("If it happens when idle, boot with pcie_aspm=off"),
	},
})

// TWIN adapter.off-bus: The adapter no longer answers on the PCI bus
// TWIN   Its configuration space reads as all ones: it has lost power or its PCIe link, has overheated, or its firmware has crashed.
// TWIN   - See what happened first:  dmesg | grep -iE 'aer|pcie|temp|firmware'
// TWIN   - Switch the host off and on; a reboot may not do. If it recurs, reseat the adapter, check its airflow and update its firmware.
