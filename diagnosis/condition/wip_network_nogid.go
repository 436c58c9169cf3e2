package condition

var NoGID = declare(spec{
	Code:    "network.no-gid",
	Summary: "The RoCE port has no GID for the address that the route uses",
	Explanation: "RoCE sends from a GID, which the kernel makes for each IP address above the port. " +
		"Without it address resolution fails, and a mount says \"Protocol error\". The table may be full, or the " +
		"kernel missed a change of the interfaces.",
	Fix: steps{
		do("Remove the address and add it again, or take the interface down and up"),
		do("See whether the table is full", "dmesg | grep -i gid"),
	},
	CausedBy: append(causes{InterfaceDown, SoftRoCEMisplaced}, deadLink...),
})

// TWIN network.gid-table: An address could not be entered in the GID table
// TWIN   RoCE cannot use an address that has no GID. The table is full (-28) when an interface has many addresses or VLANs; otherwise the firmware refused.
// TWIN   - Remove addresses that are not needed (temporary IPv6 ones, VLANs), and look at the table:  show_gids
