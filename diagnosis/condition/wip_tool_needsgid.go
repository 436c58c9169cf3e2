package condition

var NeedsGID = declare(spec{
	Code:    "tool.needs-gid",
	Summary: "A test ran on RoCE without a GID index",
	Explanation: "A RoCE port has no LID, and is addressed by GID alone. The pingpongs and old perftest " +
		"use a GID only when told to, so this run says nothing about the network.",
	Fix: steps{
		chooseGID,
		testByRoute,
	},
	CausedBy: causes{FabricsDiffer, NeedsRDMACM},
})
