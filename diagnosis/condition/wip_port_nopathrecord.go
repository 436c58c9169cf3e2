package condition

var NoPathRecord = declare(spec{
	Code: "port.no-path-record", Confidence: possible, Side: fabric,
	Summary: "The subnet manager gave no path to the peer",
	Explanation: "The peer's address resolved, and the query for a route to it then failed. On InfiniBand " +
		"the subnet manager answers that query: it is down or overloaded (a timeout), or the two ports share no " +
		"partition (P_Key) or subnet.",
	Fix: steps{
		do("See whether a subnet manager answers, and start opensm on one host or enable it on a switch if none "+
			"does",
			"sminfo"),
		do("Ask for the path yourself", "saquery --src-to-dst LID:PEER_LID"),
		do("Compare the partitions at both ends", "grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*"),
	},
	CausedBy: deadLink,
})
