package condition

var NoAddress = declare(spec{
	Code:    "network.no-address",
	Summary: "No active RDMA port has an IP address",
	Explanation: "NFS finds an RDMA device by IP address, on InfiniBand too, where that takes IPoIB. " +
		"Programs that connect by LID or GID, such as ibv_rc_pingpong, work without one.",
	Fix:      addressRDMAPort,
	CausedBy: causes{AdapterUnsupported, IPoIBJoin},
})

var addressRDMAPort = steps{
	do("Give the RDMA interface an address in the subnet that it shares with the other host",
		"ip addr add ADDRESS/BITS dev {rdma_interface|INTERFACE}").If(unknown("no_ipoib")),
	do("Load IPoIB, and give its interface an address",
		"modprobe ib_ipoib && ip addr add ADDRESS/BITS dev ib0 && ip link set ib0 up").If(known("no_ipoib")),
}
