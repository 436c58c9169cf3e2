package condition

var IOMMUFault = declare(spec{
	Code:    "adapter.iommu-fault",
	Summary: "The IOMMU refused the adapter's access to memory",
	Explanation: "The adapter used a DMA address that is not mapped for it. At start-up that is old " +
		"adapter firmware or a faulty BIOS table; under load it is a driver or transport bug that unmaps a buffer " +
		"too early.",
	Fix: steps{
		do("Update the adapter's firmware, the BIOS and the kernel"),
		do("To confirm, and as a workaround, boot with iommu=pt (on Arm, iommu.passthrough=1), which gives up the " +
			"IOMMU's protection"),
	},
})

var _ = IOMMUFault.Variant("bounce-buffers", spec{
	Explanation: "DMA goes through the software IOMMU, whose pool is too small for RDMA's long-lived mappings.",
	Fix: steps{
		do("Switch the hardware IOMMU on, in pass-through (iommu=pt), or enlarge the pool with swiotlb=262144"),
	},
})
