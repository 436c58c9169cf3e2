package condition

var AdapterResources = declare(spec{
	Code:    "adapter.resources",
	Summary: "The host does not give the adapter the PCI resources that it needs",
	Explanation: "The BIOS or the hypervisor assigned no memory window or interrupt to the adapter, so the " +
		"driver cannot use it.",
	Fix: steps{
		do("Switch on \"Above 4G decoding\" (and SR-IOV, if it is used) in the BIOS, or boot with pci=realloc"),
		do("Lower the number of virtual functions, or the BAR size, in the adapter's firmware"),
	},
})

var _ = AdapterResources.Variant("no-interrupts", spec{
	Fix: steps{
		do("Update the BIOS and the adapter's firmware. In a virtual machine, switch on interrupt remapping on its " +
			"host"),
	},
})
