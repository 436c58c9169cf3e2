package condition

var PCIeLink = declare(spec{
	Code: "adapter.pcie-link", Severity: warning,
	Summary: "The adapter's PCIe link is narrower or slower than it should be",
	Explanation: "The slot has fewer lanes or an older generation than the adapter, or the link trained " +
		"down because of a bad contact. Everything works, but the PCIe link caps the bandwidth.",
	Fix: steps{
		do("Move the adapter to a slot with all its lanes wired, or reseat it"),
		do("In the BIOS, check the slot's speed and bifurcation"),
	},
})

var PCIeLinkByDesign = PCIeLink.Variant("by-design", spec{
	Severity: note, Fix: steps{},
	Explanation: "The adapter was built that way: its port is faster than its PCIe link.",
})
