package condition

var AdapterUnsupported = declare(spec{
	Code: "adapter.unsupported", Confidence: certain,
	Summary: "The RDMA device is of a kind that NFS cannot use",
	Explanation: "NFS needs reliable connections and fast memory registration inside the kernel. Amazon's " +
		"EFA and Cisco's usNIC serve user-space programs only.",
	Fix: steps{
		do("Mount with proto=tcp; nconnect=8 makes up some of the speed"),
	},
})

// TWIN adapter.unfit: The RDMA device lacks something that NFS/RDMA needs
// TWIN   The kernel's transport needs fast memory registration (FRWR) and several gather entries for each send. This device or its driver has too little.
// TWIN   - Use another adapter (mthca cards have no FRWR), or mount with proto=tcp.
