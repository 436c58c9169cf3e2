package condition

var ToolNotActive = declare(spec{
	Code:    "port.tool-not-active",
	Summary: "The port that a test used is not active",
	Explanation: "A port that is Down has no link: no cable, a switch port that is off, or on RoCE an " +
		"interface that is down. One in Init has a link and waits for a subnet manager. Without -d and -i a test " +
		"takes the first device and port 1, whatever their state.",
	Fix: steps{
		do("Find an active port, and name it with -d DEVICE -i PORT", "ibstat"),
		do("If this is the right port and it is Down, check the cable and the switch, and on RoCE bring it up",
			"ip link set {interface} up"),
		do("If it is in Init, start a subnet manager", "systemctl start opensm"),
	},
	CausedBy: append(causes{NeedsRDMACM}, deadLink...),
})

// TWIN port.tool-no-lid: The port that a test used has no LID
// TWIN   An InfiniBand port gets its LID from the subnet manager, so none is running or this port has no link. Without -d and -i a test takes the first device and port 1. A RoCE port never has a LID, and needs a GID index instead.
// TWIN   - Look at the port's state and link layer, and name an active port with -d and -i:  ibstat
// TWIN   - See whether a subnet manager answers, and start opensm on one host or enable it on a switch if none does:  sminfo
// TWIN   - On Ethernet, give a GID index with -g (pingpong) or -x (perftest).
