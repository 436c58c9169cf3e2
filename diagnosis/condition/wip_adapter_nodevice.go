package condition

var NoDevice = declare(spec{
	Code: "adapter.no-device", Confidence: certain,
	Summary: "The host has no RDMA device",
	Explanation: "There is no InfiniBand, RoCE or iWARP adapter, its driver is not loaded, or its firmware did not " +
		"start. A client's RDMA mount fails with \"Protocol error\". A server still accepts an RDMA listener, which " +
		"answers nobody. NFS over TCP works.",
	Fix: steps{
		lookOutsideContainer,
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

var NoDeviceInContainer = NoDevice.Variant("container", mountedByHost)

var lookOutsideContainer = do("A container may hide the device: run this on the host too").If(known("container"))

// mountedByHost is for a mount that a container was given by its host.
var mountedByHost = spec{
	Confidence: possible,
	Explanation: "A mount keeps the devices and routes of the place where it was made. They cannot be seen or " +
		"tested from here.",
	Fix: steps{
		do("Run this on the host, or start the container with --network host --device /dev/infiniband"),
	},
}
