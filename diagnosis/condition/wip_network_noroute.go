package condition

var NoRoute = declare(spec{
	Code: "network.no-route", Confidence: certain,
	Summary: "This host has no route to the server",
	Explanation: "RDMA finds its device and its peer through the IP routing table. An interface that goes " +
		"down takes its routes with it.",
	Fix: steps{
		do("Give the RDMA interface an address in the server's subnet, or a route to it",
			"ip addr add ADDRESS/BITS dev {interface}"),
	},
	CausedBy: append(causes{NoDriver, InterfaceDown}, deadLink...),
})
