package condition

var NoNeighbour = declare(spec{
	Code: "network.no-neighbour", Severity: warning, Side: eitherSide,
	Summary: "The server, or the router to it, does not answer ARP",
	Explanation: "RDMA sends nothing until ARP or neighbour discovery has resolved the address. The address is " +
		"wrong, that host or its interface is down, or it is on another subnet, VLAN or partition.",
	Fix: steps{
		do("See which interface the route takes, and make plain IP work on it first",
			"ip route get {server}; ping -c 3 {server}; ip neigh"),
		onServer("Check that the interface is up and has this address", "ip -br address"),
		do("Check that a subnet manager runs, and that both ports are in one partition", "sminfo").On(infiniBand),
	},
	CausedBy: append(causes{InterfaceDown, NoGID, ServerUnreachable}, deadLink...),
})
