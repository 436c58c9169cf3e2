package condition

var NoDeviceNode = declare(spec{
	Code: "verbs.no-device-node", Severity: warning, Confidence: certain,
	Summary: "User-space programs cannot open the RDMA device",
	Explanation: "Programs reach an RDMA device through the files in /dev/infiniband, and one is missing " +
		"or refuses this user. The kernel's NFS does not depend on it, but rping, perftest and this program's own " +
		"RDMA tests do.",
	Fix: steps{
		do("Load the modules behind the files", "modprobe -a ib_uverbs rdma_ucm"),
	},
})
