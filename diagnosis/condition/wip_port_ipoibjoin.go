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
