package condition

var ConnectFailed = declare(spec{
	Code: "traffic.connect-failed", Confidence: possible,
	Summary: "RDMA connects to the server fail for another reason than a missing listener",
	Explanation: "The connect request was sent, and one of the two hosts could not set the connection up. " +
		"The status says why.",
	Fix: steps{
		do("Read the kernel log of both hosts just after a try", "dmesg | tail"),
	},
	CausedBy: causes{
		CreateFailed, NoGID, ARPFlux, NoAnswer, TrafficRejected, FlakyConnects, ToolEndsDiffer,
	},
})

// TWIN traffic.connect-error: A test cannot set up its RDMA connection
// TWIN   The connection manager gave up before any data moved, and the text does not show why. The server may not be listening, the address may not be that of an RDMA interface, or the device refused the connection's parameters, as when the ends differ in transport (iWARP, RoCE) or the provider does not match the driver.
// TWIN   - Try the simplest connection, which prints each event. On the server:  rping -s -d
// TWIN   - And on the client, with the IP address of the server's RDMA interface:  rping -c -d -C 1 -a SERVER
// TWIN   - Read the kernel's log at both ends:  dmesg | tail

// TWIN traffic.trace-connect-failed: The RDMA connection could not be set up
// TWIN   The two ends did not get as far as a working queue pair, for a reason other than a missing listener.
// TWIN   - Test each layer against the server:  nfsrdma-doctor diagnose SERVER:/EXPORT

// TWIN traffic.test-cm: The RDMA connection manager fails
// TWIN   NFS connects through the connection manager, so it cannot mount either.
// TWIN   - On both hosts, see that queue pair 1, which carries the requests, is in state RTS:  rdma resource show qp type GSI
// TWIN   - On InfiniBand, see that the subnet manager answers path queries, and that both IPoIB interfaces are in one partition:  saquery -p
// TWIN   - If either host has several ports in one subnet, the wrong one may answer ARP. On it, set:  sysctl net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2
