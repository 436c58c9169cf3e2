package condition

var ConnectFailed = declare(spec{
	Code: "traffic.connect-failed", Confidence: possible,
	Summary: "The RDMA connection cannot be set up",
	Explanation: "One of the hosts gave up before any data moved. The server may not be listening on that address " +
		"and device, or an adapter refused the connection's parameters, as when the ends differ in transport or " +
		"MTU. NFS connects in the same way, through the connection manager.",
	Fix: steps{
		onBoth("Read the kernel log just after a try", "dmesg | tail -50"),
		onServer("See which address and device the listener is bound to", "rdma resource show cm_id"),
		checkQP1,
		onBoth("Compare the GIDs, VLAN and MTU", "ibv_devinfo -v").On(roce),
		do("See that the subnet manager answers path queries", "saquery -p").On(infiniBand),
		stopARPFlux,
		do("Try the simplest connection, which prints each event, against 'rping -s -d' on the server",
			"rping -c -d -C 1 -a {server}"),
	},
	CausedBy: causes{
		CreateFailed, NoGID, ARPFlux, NoAnswer, TrafficRejected, FlakyConnects, ToolEndsDiffer, AcceptFailed,
	},
})
