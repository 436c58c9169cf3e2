package condition

var InterfaceDown = declare(spec{
	Code: "network.interface-down", Confidence: certain,
	Summary: "A network interface that RDMA needs is down",
	Explanation: "NFS finds the RDMA device through its IP interface, which must be up and have an address, on " +
		"InfiniBand too. Programs that connect by LID work without it.",
	Fix: steps{
		do("Bring it up", "ip link set {interface} up"),
		do("Give it an address", "ip addr add ADDRESS/BITS dev {interface}").If(known("unaddressed")),
		readIPoIBJoin.On(infiniBand),
	},
	CausedBy: append(causes{IPoIBJoin}, deadLink...),
})

var InterfaceUnplugged = InterfaceDown.Variant("no-carrier", spec{
	Fix: steps{
		checkCableAndSwitch,
	},
})

var InterfaceNotJoined = InterfaceDown.Variant("not-joined", spec{
	Fix: steps{
		readIPoIBJoin,
		do("On the subnet manager, the partition needs the ipoib flag, and a rate and MTU that this port can meet"),
	},
})

var readIPoIBJoin = do("If IPoIB is up without a carrier, see whether it may join its partition's broadcast group",
	"dmesg | grep -i 'multicast join'")
