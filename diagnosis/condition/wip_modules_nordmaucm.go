package condition

var NoRDMAUCM = declare(spec{
	Code: "modules.no-rdma-ucm", Confidence: possible,
	Summary: "Programs cannot reach the RDMA connection manager",
	Explanation: "librdmacm needs an RDMA device and /dev/infiniband/rdma_cm, which the rdma_ucm module " +
		"creates. The kernel's NFS does not use that file.",
	Fix: steps{
		do("Load the module", "modprobe rdma_ucm"),
		do("Look for the device node; a container must be given it", "ls -l /dev/infiniband/rdma_cm"),
		do("If it is there, see whether any device is listed", "ibv_devices"),
	},
	CausedBy: causes{NoneListed, NoDeviceNode},
})
