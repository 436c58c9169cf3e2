package condition

var ARPFlux = declare(spec{
	Code: "network.arp-flux", Severity: warning, Confidence: possible,
	Summary: "Several RDMA ports share a network, and any of them may answer ARP for the others",
	Explanation: "By default Linux answers ARP for all its addresses on every interface. When the wrong " +
		"port answers first, ping still works, but RDMA arrives at a device that does not have the address, and " +
		"is rejected or lost. It comes and goes with the ARP cache.",
	Fix: steps{
		do("Let each interface answer only for itself",
			"sysctl -w net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2"),
		do("Addresses in one subnet also need a routing rule for each source address"),
		do("On the other hosts, forget the wrong answers", "ip neigh flush all"),
	},
	CausedBy: causes{ToolEndsDiffer},
})

// TWIN network.tool-arp-flux: A connect request probably reached the server's other adapter
// TWIN   A listener that is bound to an address exists only on the adapter that has that address. By default Linux answers ARP for any of its addresses on any interface, so with two adapters on one fabric the wrong one may answer. ping still works, and RDMA is rejected, often only at times. The other possible cause is that the server was not listening at that moment, or on another port.
// TWIN   - On the client, compare the hardware address that it learnt with the server's own (on InfiniBand it ends in the port GUID):  ip neigh
// TWIN   - On every host with several adapters:  sysctl -w net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2
// TWIN   - Then make the clients ask again:  ip neigh flush all
