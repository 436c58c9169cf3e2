package condition

var IOMMUFault = declare(spec{
	Code:    "adapter.iommu-fault",
	Summary: "The IOMMU refused the adapter's access to memory",
	Explanation: "The adapter used a DMA address that is not mapped for it. At start-up that is old " +
		"adapter firmware or a faulty BIOS table; under load it is a driver or transport bug that unmaps a buffer " +
		"too early.",
	Fix: steps{
		do("Update the adapter's firmware, the BIOS and the kernel"),
		do("To confirm, and as a workaround, boot with iommu=pt (pass-through), which gives up the IOMMU's " +
			"protection"),
	},
})
