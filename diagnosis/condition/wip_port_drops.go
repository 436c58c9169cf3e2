package condition

var PortDrops = declare(spec{
	Code: "port.drops", Severity: warning, Confidence: possible, Side: eitherSide,
	Summary: "The port counts failed transfers or dropped packets",
	Explanation: "A port counts for every program that uses it, so this need not concern NFS. Transfers " +
		"are given up when a peer or the path stays silent; packets are discarded under congestion or while a " +
		"link is down; bad requests and missing receive buffers come from software.",
	Fix: steps{
		do("See who else uses the port", "rdma resource show qp"),
		do("See whether it coincides with stalls of the mount", "nfsrdma-doctor watch"),
	},
})
