package condition

var IPoIBJoin = declare(spec{
	Code: "port.ipoib-join", Side: fabric,
	Summary: "IPoIB cannot join its broadcast group",
	Explanation: "Without the broadcast group there is no ARP on this interface, so neither IP nor RDMA " +
		"connections work. The subnet manager refuses the join if the partition (P_Key) has no IPoIB group, if " +
		"the port is no member of it, or if the group's rate or MTU is more than the port can do.",
	Fix: steps{
		do("In the subnet manager's partitions.conf, give the partition the ipoib flag, this port as a member, " +
			"and a rate and MTU that every port has"),
		do("Compare with the groups that exist", "saquery -g"),
	},
	CausedBy: append(causes{LinkLost}, deadLink...),
})

var _ = IPoIBJoin.Variant("no-partition", spec{
	Fix: steps{
		do("See the port's first P_Key, which must not be 0x0000 or 0x8000",
			"cat /sys/class/infiniband/*/ports/*/pkeys/0"),
		do("Add the port to a partition in the subnet manager. For a virtual function, map a P_Key to it on the " +
			"hypervisor"),
	},
})

var _ = IPoIBJoin.Variant("no-subnet-manager", spec{
	Explanation: "The join timed out or could not be sent. No subnet manager is running, or it is restarting or " +
		"overloaded.",
	Fix: steps{do("See whether one answers, and start opensm on one host if not", "sminfo")},
})
