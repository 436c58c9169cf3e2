package condition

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
