package condition

var NoPeerMemory = declare(spec{
	Code:    "modules.no-peer-memory",
	Summary: "GPU memory cannot be registered with the adapter",
	Explanation: "The adapter reaches GPU memory only through dma-buf or a module such as nvidia_peermem, and " +
		"only if the GPU has GPUDirect RDMA. NFS into host memory is not affected.",
	Fix: steps{
		do("Load the module, built for this RDMA stack", "modprobe nvidia_peermem"),
		do("Or use --use_cuda_dmabuf. To test RDMA alone, leave out the GPU option"),
	},
})
