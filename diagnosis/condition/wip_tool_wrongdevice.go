package condition

var ToolWrongDevice = declare(spec{
	Code:    "tool.wrong-device",
	Summary: "A test was given the wrong device or port",
	Explanation: "A test takes the name of an RDMA device, such as mlx5_0, and not of a network interface; udev " +
		"may have renamed it (rocep1s0, ibp1s0). Many two-port adapters are two devices, each with only port 1.",
	Fix: steps{
		do("List the devices and their ports", "ibv_devinfo"),
		do("Name an active InfiniBand or RoCE port with --device and --port").If(known("peer")),
		do("If the device is missing there but is in /sys/class/infiniband, install its provider library " +
			"(rdma-core)"),
	},
	CausedBy: causes{NoneListed, NoDeviceNode, NoProvider},
})

var PortOffRoute = ToolWrongDevice.Variant("off-route", spec{
	Confidence: certain,
	Summary:    "The port that was named is not the one that the address selects",
	Explanation: "NFS connects by address, and the route to that address selects the port. A test of any other " +
		"port says nothing about the path that NFS takes.",
	Fix: steps{
		do("Test the path that NFS takes", "nfsrdma-doctor traffic run {peer}"),
		do("To test another port, give an address on its network, or add --no-cm"),
	},
})
