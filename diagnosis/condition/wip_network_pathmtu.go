package condition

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
		do("Or lower the client's MTU, and mount again",
			"ip link set {interface} mtu 1500").On(roce, iwarp).If(unknown("already_small")),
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
