package condition

var NetworkFirewall = declare(spec{
	Code:    "network.firewall",
	Summary: "The firewall drops RDMA packets",
	Explanation: "Soft-RoCE (UDP 4791) and Soft-iWARP (TCP 20049) pass through the host's firewall, which refuses " +
		"them.",
	Fix: steps{onBoth("Allow the port from the NFS hosts' network")},
})
