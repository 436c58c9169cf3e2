package condition

var PacketLoss = declare(spec{
	Code: "traffic.packet-loss", Severity: warning, Side: fabric,
	Summary: "Packets between the hosts are lost and sent again",
	Explanation: "RDMA repeats everything from a lost packet on, so even slight loss makes NFS crawl or stall. " +
		"CRC or symbol errors mean a bad cable or optic. Drops without them mean congestion without flow control.",
	Fix: steps{
		do("Look for drops and CRC errors here, on the other host and on the switch ports between them",
			"ethtool -S {interface} | grep -Ei 'drop|disc|err|pause'").On(roce, iwarp),
		do("See whether plain packets are lost too, which points to a link and not to congestion",
			"ping -q -c 500 -i 0.01 {server}").On(roce, iwarp).If(known("server")),
		do("If only RDMA suffers, give its priority flow control (PFC) or ECN on both hosts and every switch",
			"dcb pfc show dev {interface}").On(roce),
		do("Find the link that damages or discards packets, and reseat or replace its cable",
			"ibqueryerrors").On(infiniBand),
	},
	CausedBy: causes{PortErrors, DamagedPackets},
})
