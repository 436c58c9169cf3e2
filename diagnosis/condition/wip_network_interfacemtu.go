package condition

var InterfaceMTU = declare(spec{
	Code:    "network.interface-mtu",
	Summary: "An interface's MTU does not fit the RoCE packets that go through it",
	Explanation: "RoCE sends packets of 256 to 4,096 bytes plus up to 96 bytes of headers, and picks the " +
		"largest size that fits the MTU of the interface that has the address. They are never fragmented, so " +
		"every interface below must take them.",
	Fix: steps{
		do("Give all interfaces on the way the same MTU, 4200 or more for full-size packets",
			"ip link set {interface} mtu 9000"),
	},
})

// TWIN network.mtu-too-low: The interface's MTU is too low for RDMA
// TWIN   RDMA needs room for its headers and its smallest payload.
// TWIN   - Raise it:  ip link set INTERFACE mtu 1500
