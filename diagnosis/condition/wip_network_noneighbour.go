package condition

var NoNeighbour = declare(spec{
	Code: "network.no-neighbour", Severity: warning, Side: eitherSide,
	Summary: "The server, or the router to it, does not answer ARP",
	Explanation: "The kernel's last attempt to learn its hardware address failed: it is down, or on " +
		"another VLAN, partition or cable.",
	Fix: steps{
		do("See that it is up, and that both ends are on one VLAN or partition", "ping ADDRESS"),
	},
	CausedBy: append(causes{InterfaceDown, NoGID, ServerUnreachable}, deadLink...),
})

// TWIN network.trace-unresolved: The server's address could not be resolved for RDMA
// TWIN   Before it connects, RDMA needs the server's hardware address by ARP or neighbour discovery, and on InfiniBand a path from the subnet manager. Without them the link is down, the server is, or the two are in different VLANs or partitions.
// TWIN   - See whether IP gets through, and the port is active:  ping -c 3 SERVER; ip neigh; rdma link
// TWIN   - On InfiniBand, check that a subnet manager runs and that both ports are in one partition:  sminfo
