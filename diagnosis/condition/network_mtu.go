package condition

// Packet sizes that do not fit the other host or the path.

var ExpectedMTU = declare(spec{
	Code: "network.expected-mtu", Severity: warning, Confidence: certain, Symptom: true,
	Summary:     "An MTU is not the one that the site expects",
	Explanation: "On RoCE, hosts that disagree about the MTU lose large messages while small ones arrive.",
	Fix: steps{
		do("Set the site's MTU in the interface's permanent configuration, then mount again"),
		correctExpectFile,
	},
})

var InterfaceMTU = declare(spec{
	Code:    "network.interface-mtu",
	Summary: "An interface's MTU is too low for its RDMA packets",
	Explanation: "RoCE sends packets of 256 to 4,096 bytes plus up to 96 bytes of headers, and picks the " +
		"largest size that fits the MTU of the interface that has the address. They are never fragmented, so " +
		"every interface below must take them.",
	Fix: steps{
		do("Raise it, here and along the whole path; full-size packets need 4200",
			"ip link set {interface} mtu {mtu|1500}"),
	},
})

var IPoIBMode = declare(spec{
	Code: "network.ipoib-mode", Severity: warning, Confidence: possible,
	Summary: "IPoIB interfaces of one subnet differ in their mode and MTU",
	Explanation: "Connected mode allows an MTU of 65,520, and datagram mode one of 2,044 or 4,092. Between " +
		"the two, large IP packets are dropped as \"too long to send\". RDMA itself is not affected, but NFS over " +
		"TCP and mountd are.",
	Fix: steps{
		do("Compare the mode and MTU of all hosts",
			"grep . /sys/class/net/{interface|ib*}/mode /sys/class/net/{interface|ib*}/mtu"),
		do("Use one mode everywhere; current Mellanox adapters offer only datagram",
			"echo datagram > /sys/class/net/{interface}/mode"),
	},
})

var MTUMismatch = declare(spec{
	Code: "network.mtu-mismatch", Severity: warning, Side: server,
	Summary: "The client's MTU is larger than the server's",
	Explanation: "On RoCE the client chooses the packet size of a connection from its own MTU alone. A " +
		"server with a smaller one cannot carry those packets, so the mount and small files work and large ones " +
		"hang. The other way round does no harm.",
	Fix: steps{
		onServer("Raise the MTU to the client's, if every switch port between them takes it",
			"ip link set {server_interface|INTERFACE} mtu {mtu|9000}"),
		onClient("Or lower the MTU to the server's", "ip link set {interface} mtu {server_mtu|1500}"),
		onClient("Mount again: a connection keeps its packet size"),
	},
})

// A connection keeps the packet size that it began with, so one that is open would hang.
var lowerClientMTU = do("Or unmount what uses {interface|the interface}, lower the client's MTU, and mount again",
	"ip link set {interface} mtu {fitting_mtu|1500}").If(unknown("already_small"))

var PathMTU = declare(spec{
	Code: "network.path-mtu", Side: fabric,
	Summary: "Small messages reach the other host, and full packets do not",
	Explanation: "A host, a switch port or a router on the path has a smaller MTU than the sender, and drops its " +
		"large (jumbo) frames. RDMA never fragments them, so mounting and small files work while large reads or " +
		"writes hang.",
	ExplanationOn: map[string]string{
		infiniBand: "The subnet manager sets the path's MTU. Either it allows more than a link can carry, or a " +
			"bad cable damages long packets. Small files work while large reads or writes hang.",
	},
	Fix: steps{
		onBoth("Compare the MTU of the interfaces, and make them the same", "ip link").On(roce, iwarp),
		do("Allow at least {mtu|the hosts' MTU} on every switch port, router and tunnel between "+
			"the hosts").On(roce, iwarp),
		lowerClientMTU.On(roce, iwarp),
		onBoth("Compare active_mtu with the partition's mtu in the subnet manager's partitions.conf",
			"ibv_devinfo").On(infiniBand),
		do("Look for links with errors", "ibqueryerrors").On(infiniBand),
	},
	CausedBy: causes{MTUMismatch, InterfaceMTU, FabricsDiffer},
})

// LargeTransfersLost is for evidence that does not show which packet size is lost.
var LargeTransfersLost = PathMTU.Variant("large-transfers", spec{
	CausedBy: causes{PortDown, PacketLoss, ProtocolError, RPCCompletionError},
})
