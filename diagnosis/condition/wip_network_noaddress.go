package condition

var NoAddress = declare(spec{
	Code:    "network.no-address",
	Summary: "No active RDMA port has an IP address",
	Explanation: "NFS finds an RDMA device by IP address, on InfiniBand too, where that takes IPoIB. " +
		"Programs that connect by LID or GID, such as ibv_rc_pingpong, work without one.",
	Fix: steps{
		do("Give the port's interface an address", "ip addr add ADDRESS/BITS dev {interface}"),
	},
	CausedBy: causes{AdapterUnsupported, IPoIBJoin},
})
