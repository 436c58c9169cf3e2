package condition

var NoDevice = declare(spec{
	Code: "adapter.no-device", Confidence: certain,
	Summary: "This host has no RDMA device",
	Explanation: "NFS over RDMA needs an InfiniBand, RoCE or iWARP device, and the kernel has registered " +
		"none: there is no such adapter, its driver is not loaded, or its firmware did not start. An RDMA mount " +
		"then fails with \"Protocol error\". NFS over TCP is not affected.",
	Fix: steps{
		do("If an adapter is fitted, see whether it has a driver",
			"lspci -k | grep -A3 -iE 'mellanox|infiniband|ethernet'"),
		do("See what that driver says of the firmware", "dmesg | grep -iE 'mlx|bnxt|rdma'"),
		do("Without an adapter, Soft-RoCE works on any Ethernet",
			"modprobe rdma_rxe && rdma link add rxe0 type rxe netdev {interface}"),
	},
	CausedBy: causes{
		FirmwareMismatch, AdapterResources, NoDriver, RDMADisabled, DriverNotLoaded, SoftDevice, NoProvider,
	},
})

// TWIN adapter.server-no-device: The NFS server has no RDMA device
// TWIN   nfsd accepts an RDMA listener whether or not a device is behind it, so portlist looks right and TCP works while RDMA clients get no answer.
// TWIN   - On the server, see whether the adapter has its driver:  lspci -k
// TWIN   - For Soft-RoCE, add the device:  rdma link add rxe0 type rxe netdev INTERFACE
