package condition

var BondNoLAG = declare(spec{
	Code:    "network.bond-no-lag",
	Summary: "A load-balancing bond spans separate RoCE ports",
	Explanation: "The switch spreads packets over all slaves, but a connection lives on one port, and what " +
		"arrives on another is lost. Some connections then work and others hang. Only hardware LAG, where the " +
		"driver joins the two ports of one adapter into one RDMA device, can balance RoCE.",
	Fix: steps{
		do("Bond the two ports of one adapter, without virtual functions, so that one device such as mlx5_bond_0 " +
			"appears"),
		do("Across adapters, use the mode active-backup"),
	},
	CausedBy: causes{SoftRoCEMisplaced},
})
