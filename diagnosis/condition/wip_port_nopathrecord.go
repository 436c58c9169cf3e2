package condition

var NoPathRecord = declare(spec{
	Code: "port.no-path-record", Confidence: possible, Side: fabric,
	Summary: "The subnet manager gave no path to the peer",
	Explanation: "Before it connects on InfiniBand, a host asks the subnet manager for a path. The manager is " +
		"down or overloaded (a timeout), or the two ports share no partition (P_Key) or subnet.",
	Fix: steps{
		askSubnetManager,
		onBoth("Compare the partitions", "grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*"),
	},
	CausedBy: deadLink,
})
