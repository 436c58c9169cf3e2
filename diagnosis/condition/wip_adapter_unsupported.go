package condition

var AdapterUnsupported = declare(spec{
	Code: "adapter.unsupported", Confidence: certain,
	Summary: "The RDMA device is of a kind that NFS cannot use",
	Explanation: "NFS needs reliable connections, fast memory registration (FRWR) and several gather entries for " +
		"each send, inside the kernel. Amazon's EFA and Cisco's usNIC serve only programs, and mthca cards have no " +
		"FRWR.",
	Fix: steps{
		do("Use another adapter, or mount with proto=tcp; nconnect=8 makes up some of the speed"),
	},
})
