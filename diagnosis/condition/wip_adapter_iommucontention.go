package condition

var IOMMUContention = declare(spec{
	Code:    "adapter.iommu-contention",
	Summary: "CPUs are stuck in the IOMMU's address allocator",
	Explanation: "RDMA maps and unmaps every buffer for DMA. With the IOMMU translating, all CPUs wait for " +
		"one lock in its IOVA allocator or its flush queue, until the watchdog fires. The transport is only the " +
		"caller.",
	Fix: steps{
		do("Boot with iommu=pt (passthrough), which gives up the IOMMU's protection, or try a newer kernel"),
	},
})
