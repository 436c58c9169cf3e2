package condition

var TrafficFiltered = declare(spec{
	Code: "traffic.filtered", Side: fabric,
	Summary: "RDMA packets are dropped between two sound hosts",
	Explanation: "Both hosts have an active RDMA port, and TCP gets through, yet RDMA does not. A firewall on " +
		"either host or a switch's access list drops it, or the two ports are on different networks.",
	Fix: steps{
		allowRoCE,
		compareRoCE,
		allowIWARP,
		onBoth("Open the TCP port after the one that 'traffic serve' prints, and see " +
			"that iwpmd runs").On(iwarp).If(known("peer")),
		onBoth("See that the ports are on one fabric, under the same subnet manager", "sminfo").On(infiniBand),
		comparePKeys,
	},
	CausedBy: causes{NetworkFirewall, PortDown},
})
