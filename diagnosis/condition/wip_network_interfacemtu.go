package condition

var InterfaceMTU = declare(spec{
	Code:    "network.interface-mtu",
	Summary: "An interface's MTU is too low for its RDMA packets",
	Explanation: "RoCE sends packets of 256 to 4,096 bytes plus up to 96 bytes of headers, and picks the " +
		"largest size that fits the MTU of the interface that has the address. They are never fragmented, so " +
		"every interface below must take them.",
	Fix: steps{
		do("Raise it, here and along the whole path; full-size packets need 4200",
			"ip link set {interface} mtu {mtu|1500}"),
	},
})
