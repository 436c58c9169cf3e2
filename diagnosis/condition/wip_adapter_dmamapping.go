package condition

var DMAMapping = declare(spec{
	Code:    "adapter.dma-mapping",
	Summary: "Memory could not be mapped for the adapter",
	Explanation: "The IOMMU or the bounce buffers (swiotlb) ran out of room, or the driver could not " +
		"register the pages.",
	Fix: steps{
		do("Look for IOMMU and swiotlb messages", "dmesg | grep -iE 'dmar|amd-vi|iommu|swiotlb'"),
		do("If the host needs no DMA isolation, boot with iommu=pt"),
	},
	CausedBy: causes{IOMMUContention, FirmwareFailure},
})
