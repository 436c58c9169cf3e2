package condition

var lostTestPackets = steps{
	testByRoute,
	do("Or give each end, with -d and -i, the port behind its address (of a bond, the active slave)", "rdma link"),
	chooseGID.On(roce),
	do("Try -m 1024 or a message size of 64: if that passes, the path's MTU is too small").On(roce),
	do("Let UDP port 4791 through every firewall, and compare VLAN and flow control (PFC) on the switch").On(roce),
	do("Compare the SM lid and the partitions (P_Key) of the two ports, and look for bad links",
		"ibstat", "ibqueryerrors").On(infiniBand),
}

// AddressedByHand is for a connection whose port and GID were not chosen by the route, so that they may be wrong.
var AddressedByHand = RetryExceeded.Variant("addressed-by-hand", spec{Fix: lostTestPackets})
