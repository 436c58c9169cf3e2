package condition

var IPoIBMode = declare(spec{
	Code: "network.ipoib-mode", Severity: warning, Confidence: possible,
	Summary: "IPoIB interfaces of one subnet differ in their mode and MTU",
	Explanation: "Connected mode allows an MTU of 65,520, and datagram mode one of 2,044 or 4,092. Between " +
		"the two, large IP packets are dropped as \"too long to send\". RDMA itself is not affected, but NFS over " +
		"TCP and mountd are.",
	Fix: steps{
		do("Use one mode everywhere; current Mellanox adapters offer only datagram",
			"echo datagram > /sys/class/net/{interface}/mode"),
	},
})

// TWIN network.ipoib-mtu: IPoIB drops packets that are too long for the path
// TWIN   The interface's MTU is larger than the peer or the multicast group takes, as when one end is in connected mode and the other in datagram mode.
// TWIN   - Give all hosts one mode and MTU:  grep . /sys/class/net/DEVICE/mode /sys/class/net/DEVICE/mtu
