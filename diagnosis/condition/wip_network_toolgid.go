package condition

var ToolGID = declare(spec{
	Code:    "network.tool-gid",
	Summary: "A program used a RoCE GID that does not lead to its peer",
	Explanation: "The GID index selects the source address, VLAN and RoCE version, and can mean different " +
		"things on two hosts. Both ends need the same version and address family, and addresses that reach each " +
		"other by route and ARP. Link-local GIDs (fe80::) and RoCE v1 cross no router. NFS is not affected: it " +
		"picks its GID by the route.",
	Fix: steps{
		chooseGID,
		testByRoute,
		do("See that the route takes the GID's interface, and that the peer answers",
			"ip route get {server}", "ping -c 3 {server}"),
	},
	CausedBy: causes{FabricsDiffer, NoGID, ServerUnreachable, ToolNotActive, NeedsRDMACM},
})

var PeerUnresolved = ToolGID.Variant("inferred", spec{
	Symptom:  true,
	CausedBy: causes{PathMTU},
})
