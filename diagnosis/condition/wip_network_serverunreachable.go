package condition

var ServerUnreachable = declare(spec{
	Code: "network.server-unreachable", Side: eitherSide,
	Summary: "The server does not answer over plain IP",
	Explanation: "The fault is not in RDMA or NFS. The server is down or has lost its link, the address or the " +
		"route is wrong, or a firewall or the network between the hosts drops the packets. A hard mount hangs " +
		"until the server is back.",
	Fix: steps{
		do("Check the route, and whether the server answers ping and ARP",
			"ip route get {server}; ping -c 3 {server}; ip neigh"),
		onServer("Check on the console that it is up, has a link and holds this address", "ip -br address"),
		do("If it answers ping, open the TCP port that 'traffic serve' prints in its firewall").If(known("peer")),
		do("Try from another client. If that works, check this host's switch port, VLAN and firewall"),
	},
	CausedBy: append(causes{NoCarrier, NoRoute, NetworkFirewall, NeighbourTable}, deadLink...),
})
