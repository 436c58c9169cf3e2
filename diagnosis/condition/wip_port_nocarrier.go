package condition

var NoCarrier = declare(spec{
	Code: "port.no-carrier", Confidence: possible,
	Summary: "An RDMA interface has no link, and the state of its port was not shown",
	Explanation: "An IPoIB interface has a carrier only when its port has a link, a subnet manager has " +
		"activated the port, and the interface is up and has joined its partition's broadcast group.",
	Fix: steps{
		do("Look at the port. Down means the cable, and Initializing that no subnet manager (opensm) runs",
			"ibstat"),
		do("If it is Active, bring the interface up, and see whether its join is refused",
			"ip link set {interface} up; dmesg | grep -i 'multicast join'"),
	},
	CausedBy: append(causes{IPoIBJoin}, deadLink...),
})
