package condition

var ToolGID = declare(spec{
	Code:    "network.tool-gid",
	Summary: "A RoCE test used a GID that does not lead to its peer",
	Explanation: "The GID index selects the source address, the VLAN and the RoCE version of each packet. " +
		"Both ends need the same version and address family, and link-local GIDs (fe80::) and RoCE v1 cross no " +
		"router. The same index can mean different things on two hosts. NFS is not affected: rdma_cm picks its " +
		"GID by the route.",
	Fix: steps{
		do("At each end pick the RoCE v2 GID index of the interface's IP address", "show_gids"),
	},
	CausedBy: causes{FabricsDiffer, NoGID, ServerUnreachable, ToolNotActive, NeedsRDMACM},
})

var PeerUnresolved = ToolGID.Variant("inferred", spec{
	Symptom:  true,
	CausedBy: causes{PathMTU},
})

// TWIN network.tool-no-path: A test cannot set the path to its peer
// TWIN   The step to RTR, like a new address handle, gives the adapter the peer's address. On RoCE the kernel then looks up a route and a MAC address for the peer's GID, from the interface of the local GID. That fails when the GID index is missing or names the wrong address, or when the two RDMA interfaces cannot reach each other over IP. On InfiniBand it fails on a bad LID, MTU or port.
// TWIN   - Let rdma_cm choose the GID, as NFS does: use perftest's -R, or rping.
// TWIN   - Or pick at each end the RoCE v2 GID index of the right IP address:  show_gids

// TWIN network.peer-unresolved: RDMA found no way to a peer's address
// TWIN   On RoCE the kernel looks up the route and the peer's MAC address when a connection is set up, and that failed. The GID index belongs to another subnet, VLAN or RoCE version than the peer's, or the peer does not answer ARP there.
// TWIN   - Choose the GID of the interface that reaches the peer, and ping the peer from that interface:  show_gids; ip route get PEER
