package condition

var NetworkFailover = declare(spec{
	Code: "network.failover", Severity: warning,
	Summary: "The mount's address moved to another RDMA device",
	Explanation: "A bond failed over or the route changed, which drops RDMA connections. Current kernels " +
		"reconnect; those up to 5.4 cannot move a mount to another adapter.",
	Fix: steps{
		do("Find out why the active port changed", "cat /proc/net/bonding/*"),
		do("If a mount stays stuck, mount it again, and bond only ports of one adapter"),
	},
	CausedBy: causes{LinkLost, PortDown},
})
