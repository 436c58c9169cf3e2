package condition

var FabricsDiffer = declare(spec{
	Code:    "network.fabrics-differ",
	Summary: "The two ends of a test used ports of different fabrics",
	Explanation: "An InfiniBand port cannot talk to an Ethernet port. Without rdma_cm, the address only selects " +
		"the TCP connection over which a test's ends meet, not the RDMA port.",
	Fix: steps{
		onBoth("Find a port of the same link layer, and name it to the test (perftest: -d and -i)", "ibv_devinfo"),
	},
})
