package condition

var NoGID = declare(spec{
	Code:    "network.no-gid",
	Summary: "A RoCE port has no GID for one of its IP addresses",
	Explanation: "RoCE sends from a GID, which the kernel makes for each IP address above the port. Without it a " +
		"mount says \"Protocol error\". The table is full (error -28), the firmware refused the entry, or the " +
		"kernel missed a change of the interfaces.",
	Fix: steps{
		do("Look at the table", "grep -rv '0000:0000:0000:0000$' /sys/class/infiniband/{device|*}/ports/*/gids"),
		do("If it is full, remove the addresses that are not needed (temporary IPv6 ones, VLANs)"),
		do("Remove the address and add it again, or take the interface down and up"),
	},
	CausedBy: append(causes{InterfaceDown, SoftRoCEMisplaced}, deadLink...),
})

var RoCEOff = NoGID.Variant("roce-off", spec{
	Explanation: "With RoCE off, and in switchdev mode, an mlx5 device stays in the list for raw Ethernet programs. " +
		"It takes no connections.",
	Fix: steps{
		do("Switch it on, which resets the adapter",
			"devlink dev param set pci/{pci} name enable_roce value true cmode driverinit && devlink dev reload "+
				"pci/{pci}"),
	},
})
