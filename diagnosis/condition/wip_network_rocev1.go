package condition

var RoCEV1 = declare(spec{
	Code:    "network.roce-v1",
	Summary: "Connections use RoCE v1, which crosses no router and does not talk to RoCE v2",
	Explanation: "RoCE v1 is bare Ethernet and RoCE v2 is UDP. The client picks the version, and the " +
		"server must offer the same; Soft-RoCE and Intel's adapters have only v2, and the first ConnectX " +
		"generations only v1.",
	Fix: steps{
		do("Choose v2",
			"mkdir -p /sys/kernel/config/rdma_cm/{device} && echo 'RoCE v2' > "+
				"/sys/kernel/config/rdma_cm/{device}/ports/{port|1}/default_roce_mode").If(unknown("only_v1")),
		do("With an adapter that has only v1, keep both hosts on one subnet, with v1 on both"),
	},
})
