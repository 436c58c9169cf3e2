package condition

var FabricsDiffer = declare(spec{
	Code:    "network.fabrics-differ",
	Summary: "The two ends of a test used ports of different fabrics",
	Explanation: "An InfiniBand port cannot talk to an Ethernet port. The address on the command line only " +
		"selects the TCP connection over which the ends meet; without -d and -i each takes its first device and " +
		"port 1.",
	Fix: steps{
		do("Name a port of the same fabric and link layer at each end with -d and -i", "ibstat"),
	},
})
