package condition

var DamagedPackets = declare(spec{
	Code: "traffic.damaged-packets", Side: fabric,
	Summary: "RDMA packets arrive damaged",
	Explanation: "The checksum of RDMA packets is wrong. Something on the way changes them (NAT, a " +
		"checksum offload, a bad link), or the two ends compute it differently.",
	Fix: steps{
		do("Take NAT and tunnels out of the path, switch the interface's offloads off for a test, and run " +
			"current kernels on both ends"),
	},
})
