package condition

var ARPFlux = declare(spec{
	Code: "network.arp-flux", Severity: warning, Confidence: possible,
	Summary: "Several RDMA ports share a network, and any of them may answer ARP for the others",
	Explanation: "By default Linux answers ARP for all its addresses on every interface. When the wrong port " +
		"answers first, ping works, but RDMA arrives at a device with no listener for that address, and is rejected " +
		"or lost. It comes and goes with the ARP cache.",
	Fix: steps{
		do("On every host with several adapters, let each interface answer only for itself",
			"sysctl -w net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2"),
		do("Addresses in one subnet also need a routing rule for each source address"),
		do("Make the other hosts forget the wrong answers", "ip neigh flush all"),
	},
	CausedBy: causes{ToolEndsDiffer},
})
