package condition

var NoPeerMemory = declare(spec{
	Code:    "modules.no-peer-memory",
	Summary: "GPU memory cannot be registered with the adapter",
	Explanation: "The adapter reaches GPU memory only through a peer memory module such as nvidia_peermem, " +
		"or through dma-buf. Without one, or with a GPU that has no GPUDirect RDMA, the registration fails. NFS " +
		"into host memory is not affected.",
	Fix: steps{
		do("Load the module, built for this RDMA stack", "modprobe nvidia_peermem"),
		do("Or use --use_cuda_dmabuf. To test RDMA alone, leave out the GPU option"),
	},
})
