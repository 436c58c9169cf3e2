package condition

var FlakyConnects = declare(spec{
	Code: "traffic.flaky-connects", Severity: warning, Side: eitherSide,
	Summary: "Some RDMA connects to the server succeed and others fail",
	Explanation: "Mounts and reconnects will fail or stall now and then. Time-outs point to lost packets or to " +
		"one bad link of a bond. Rejects point to two ports that answer ARP for each other, a duplicate address " +
		"or a restarting server.",
	Fix: steps{
		do("Measure the rate", "nfsrdma-doctor traffic run {peer} --connects 100").If(known("peer")),
		stopARPFlux,
		do("Test the members of each bond and link aggregate on the way, one at a time"),
		onServer("Look for restarts and failed accepts", "dmesg | tail"),
	},
	CausedBy: causes{
		PortErrors, ARPFlux, ServerUnreachable, BondNoLAG, DuplicateAddress, PacketLoss,
	},
})

var stopARPFlux = do("On a host with two ports in one subnet, keep the wrong one from answering ARP",
	"sysctl -w net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2")
