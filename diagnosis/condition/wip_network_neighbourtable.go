package condition

var NeighbourTable = declare(spec{
	Code: "network.neighbour-table", Severity: warning,
	Summary: "The neighbour table is full",
	Explanation: "The host knows more neighbours than its ARP table holds, so resolving a peer's address " +
		"fails now and then, for RDMA too.",
	Fix: steps{
		do("Raise the limits above the number of hosts",
			"sysctl net.ipv4.neigh.default.gc_thresh2=8192 net.ipv4.neigh.default.gc_thresh3=16384"),
	},
})
