package condition

var ToolWrongDevice = declare(spec{
	Code:    "tool.wrong-device",
	Summary: "A test was given a device or a port that does not exist",
	Explanation: "-d takes the name of an RDMA device, such as mlx5_0, and not of a network interface; " +
		"udev may have renamed it (rocep1s0, ibp1s0). Many two-port adapters are two devices, each with only port " +
		"1.",
	Fix: steps{
		do("List the devices and their ports", "ibv_devinfo"),
		do("If the device is missing there but is in /sys/class/infiniband, install its provider library " +
			"(rdma-core)"),
	},
	CausedBy: causes{NoneListed, NoDeviceNode, NoProvider},
})

// TWIN tool.test-port: The port that was named is not the one that the address selects
// TWIN   NFS connects by address, and the route to that address selects the device, the port and the GID. A test of any other port says nothing about the path that NFS takes.
// TWIN   - To test the path that NFS takes, leave out --device, --port and --gid-index.
// TWIN   - To test another port, give an address on its network, or add --no-cm.
