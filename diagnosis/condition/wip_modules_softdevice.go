package condition

var SoftDevice = declare(spec{
	Code:    "modules.soft-device",
	Summary: "The software RDMA device could not be set up",
	Explanation: "Soft-RoCE needs UDP port 4791 and a real interface, and both software drivers need their " +
		"module.",
	Fix: steps{
		do("Add it on the physical interface, not on a VLAN",
			"modprobe rdma_rxe; rdma link add rxe0 type rxe netdev {interface}"),
		do("See who holds the port", "ss -ulpn 'sport = 4791'"),
	},
})
