package condition

var TrafficFiltered = declare(spec{
	Code: "traffic.filtered", Side: fabric,
	Summary: "RDMA packets are dropped between two sound hosts",
	Explanation: "The server has an active RDMA port on that address and listens, and TCP gets through, " +
		"yet the client's connection requests are never answered. Something drops RDMA alone: a firewall on " +
		"either host, or a switch's access list.",
	Fix: steps{
		do("Allow UDP port 4791 (RoCE v2) in both directions. See the rules on each host", "nft list ruleset"),
		do("If neither host filters, check the switches' access lists, and that both ends use the same VLAN and " +
			"RoCE version"),
	},
	CausedBy: causes{NetworkFirewall, PortDown},
})

// TWIN traffic.test-blocked: TCP reaches the other host, and RDMA does not
// TWIN   Both ends have an active port and talk over TCP, yet no RDMA message gets through. Something drops RDMA packets, or the two ports are on different networks.
// TWIN   - RoCE v2 is UDP port 4791. Allow it on both hosts and on every router and switch between them:  nft list ruleset | grep -e 4791 -e drop
// TWIN   - See that both ends use the same VLAN and RoCE version:  grep -r . /sys/class/infiniband/*/ports/*/gid_attrs 2>/dev/null
// TWIN   - See that both ports are on one fabric, under the same subnet manager:  sminfo
// TWIN   - See that they share a partition, with one a full member:  grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*
