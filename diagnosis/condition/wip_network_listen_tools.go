package condition

var ListenAddressNotRDMA = RouteNotRDMA.Variant("listen-address", spec{
	Confidence: likely,
	Summary:    "A program cannot listen for RDMA on the address that it was given",
	Explanation: "The address must be this host's own, on an IPoIB interface or on the Ethernet interface of a RoCE " +
		"or iWARP port.",
	Fix: steps{do("Choose the address of an interface that has an RDMA device", "ip -br address", "rdma link")},
})
