package condition

var NoCarrier = declare(spec{
	Code: "port.no-carrier", Confidence: possible,
	Summary: "An RDMA interface has no link, and the state of its port was not shown",
	Explanation: "An IPoIB interface has a carrier only when its port has a link, a subnet manager has " +
		"activated the port, and the interface is up and has joined its partition's broadcast group.",
	Fix: steps{
		do("Look at the port. DOWN means the cable, and INIT that no subnet manager (opensm) runs", "rdma link"),
		do("If it is ACTIVE, bring the interface up", "ip link set {interface} up"),
		readIPoIBJoin,
	},
	CausedBy: append(causes{IPoIBJoin}, deadLink...),
})
