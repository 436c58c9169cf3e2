package condition

var InterfaceDown = declare(spec{
	Code: "network.interface-down", Confidence: certain,
	Summary: "A network interface on the way to the server is down",
	Explanation: "RDMA connections are set up through the IP interface, so it must be up even where the " +
		"RDMA port under it is active.",
	Fix: steps{
		do("Bring it up", "ip link set {interface} up"),
	},
	CausedBy: append(causes{IPoIBJoin}, deadLink...),
})

// TWIN network.rdma-interface-down: The IP interface of an RDMA port is down
// TWIN   NFS finds the RDMA device through its IP interface, which must be up and have an address, on InfiniBand too. Programs that connect by LID work without it.
// TWIN   - Give it an address and bring it up:  ip addr add ADDRESS/BITS dev INTERFACE; ip link set INTERFACE up
// TWIN   - If IPoIB then has no carrier, see whether the subnet manager refuses its join (partition, rate or MTU):  dmesg | grep -i 'multicast join'
