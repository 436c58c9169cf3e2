package condition

var PCIeErrors = declare(spec{
	Code: "adapter.pcie-errors", Severity: warning, Confidence: possible,
	Summary: "The adapter's PCIe link has had errors",
	Explanation: "Corrected errors cost only time, but many of them point to a bad contact, riser or slot. " +
		"An uncorrected one can reset the adapter. The counts run from boot, so they may be history.",
	Fix: steps{
		do("See when they happened", "journalctl -k | grep -i AER"),
		do("If they go on, reseat the adapter or try another slot, and switch ASPM off in the BIOS"),
	},
})
