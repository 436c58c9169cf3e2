package condition

var FlakyConnects = declare(spec{
	Code: "traffic.flaky-connects", Severity: warning, Side: eitherSide,
	Summary: "Some RDMA connects to the server succeed and others fail",
	Explanation: "Connections do not all take the same way. Two ports in one subnet that answer ARP for " +
		"each other, a bad member of a bond or a link aggregate, a duplicate address and a restarting server all " +
		"do this. A mount hangs when it draws a bad one.",
	Fix: steps{
		do("If either host has two ports in one subnet, set on it",
			"sysctl -w net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2"),
		do("Test the members of each bond and link aggregate on the way, one at a time"),
		onServer("Look for restarts and failed accepts", "dmesg | tail"),
	},
	CausedBy: causes{
		PortErrors, ARPFlux, ServerUnreachable, BondNoLAG, DuplicateAddress, PacketLoss,
	},
})

// TWIN traffic.test-flaky-connects: Some attempts to connect fail and others work
// TWIN   Mounts and reconnects will fail or stall now and then. Attempts that time out point to lost packets or one bad link of several; rejects point to requests that reach the wrong port.
// TWIN   - If either host has several ports in one subnet, the wrong one may answer ARP. On it, set:  sysctl net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2
