package condition

var RoCEV1 = declare(spec{
	Code:    "network.roce-v1",
	Summary: "Connections use RoCE v1, which crosses no router and does not talk to RoCE v2",
	Explanation: "RoCE v1 is bare Ethernet and RoCE v2 is UDP. The client picks the version, and the " +
		"server must offer the same; Soft-RoCE and Intel's adapters have only v2, and the first ConnectX " +
		"generations only v1.",
	Fix: steps{
		do("Where the adapter has both, choose v2", "cma_roce_mode -d {device} -m 2"),
		do("Otherwise keep both hosts on one subnet, with v1 on both"),
	},
})
