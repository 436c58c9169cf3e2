package condition

var ARPFlux = declare(spec{
	Code: "network.arp-flux", Severity: warning, Confidence: possible,
	Summary: "Several RDMA ports share a network, and any of them may answer ARP for the others",
	Explanation: "By default Linux answers ARP for all its addresses on every interface. When the wrong port " +
		"answers first, ping works, but RDMA arrives at a device with no listener for that address, and is rejected " +
		"or lost. It comes and goes with the ARP cache.",
	Fix: steps{
		do("On every host with several adapters, let each interface answer only for itself",
			"sysctl -w net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2"),
		do("Addresses in one subnet also need a routing rule for each source address"),
		do("Make the other hosts forget the wrong answers", "ip neigh flush all"),
	},
	CausedBy: causes{ToolEndsDiffer},
})

var BenchmarkPort = declare(spec{
	Code: "network.benchmark-port", Severity: note, Confidence: certain,
	Summary: "A benchmark left to its defaults would test another port than the bond uses",
	Explanation: "Without -d and -i, perftest and the pingpong programs take the first device and its port " +
		"1; the address that they are given carries only their side channel. NFS follows the bond's active slave.",
	Fix: steps{do("Test the port in use", "ib_write_bw -R -d {device} -i {port}")},
})

var BondDegraded = declare(spec{
	Code: "network.bond-degraded", Severity: warning, Confidence: certain,
	Summary:     "A slave of the bond is down",
	Explanation: "The bond works on its other slaves, with less to spare for the next failure.",
	Fix: steps{
		do("It is switched off; bring it up", "ip link set {switched_off} up").If(known("switched_off")),
		checkCableAndSwitch.If(unknown("switched_off")),
		do("See what the bond says", "cat /proc/net/bonding/{bond|*}"),
	},
})

var BondNoLAG = declare(spec{
	Code:    "network.bond-no-lag",
	Summary: "A load-balancing bond spans separate RoCE ports",
	Explanation: "The switch spreads packets over all slaves, but a connection lives on one port, and what " +
		"arrives on another is lost. Some connections then work and others hang. Only hardware LAG, where the " +
		"driver joins the two ports of one adapter into one RDMA device, can balance RoCE.",
	Fix: steps{
		do("Bond the two ports of one adapter, without virtual functions, so that one device such as mlx5_bond_0 " +
			"appears"),
		do("Across adapters, use the mode active-backup"),
	},
	CausedBy: causes{SoftRoCEMisplaced},
})

var DuplicateAddress = declare(spec{
	Code:        "network.duplicate-address",
	Summary:     "Two hosts use one address",
	Explanation: "Connections reach the wrong host, or break when the other host answers ARP.",
	Fix:         steps{do("Find the other host, and renumber one", "arping -D -I {interface} {client|ADDRESS}")},
})

var FabricsDiffer = declare(spec{
	Code:    "network.fabrics-differ",
	Summary: "The two ends of a test used ports of different fabrics",
	Explanation: "An InfiniBand port cannot talk to an Ethernet port. Without rdma_cm, the address only selects " +
		"the TCP connection over which a test's ends meet, not the RDMA port.",
	Fix: steps{
		onBoth("Find a port of the same link layer, and name it to the test (perftest: -d and -i)", "ibv_devinfo"),
	},
})

var NetworkFailover = declare(spec{
	Code: "network.failover", Severity: warning,
	Summary: "The mount's address moved to another RDMA device",
	Explanation: "A bond failed over or the route changed, which drops RDMA connections. Current kernels " +
		"reconnect; those up to 5.4 cannot move a mount to another adapter.",
	Fix: steps{
		do("Find out why the active port changed", "cat /proc/net/bonding/*"),
		do("If a mount stays stuck, mount it again, and bond only ports of one adapter"),
	},
	CausedBy: causes{LinkLost, PortDown},
})

var NetworkFirewall = declare(spec{
	Code:    "network.firewall",
	Summary: "The firewall drops RDMA packets",
	Explanation: "Soft-RoCE (UDP 4791) and Soft-iWARP (TCP 20049) pass through the host's firewall, which refuses " +
		"them.",
	ExplanationOn: map[string]string{
		iwarp: "Soft-iWARP is a TCP connection to port {rdma_port|20049}. It passes through the host's firewall, " +
			"which refuses it.",
	},
	Fix: steps{onBoth("Allow the port from the NFS hosts' network")},
})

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
	Fix: steps{checkCableAndSwitch},
})

var InterfaceNotJoined = InterfaceDown.Variant("not-joined", spec{
	Fix: steps{
		readIPoIBJoin,
		do("On the subnet manager, the partition needs the ipoib flag, and a rate and MTU that this port can meet"),
	},
})

var readIPoIBJoin = do("If IPoIB is up without a carrier, see whether it may join its partition's broadcast group",
	"dmesg | grep -i 'multicast join'")

var IPoIBError = declare(spec{
	Code: "network.ipoib-error", Severity: warning, Confidence: possible, Symptom: true,
	Summary: "IPoIB logged an error",
	Explanation: "IPoIB could not set up or use its queues. NFS/RDMA needs IPoIB to resolve addresses, and " +
		"new connections may fail.",
	Fix: steps{
		do("Look at the port, and for the adapter's errors before this line", "ibstat"),
		do("If it is in connected mode, try datagram mode", "cat /sys/class/net/{interface}/mode"),
	},
	CausedBy: causes{NoCarrier, LinkLost},
})

var NoAddress = declare(spec{
	Code:    "network.no-address",
	Summary: "No active RDMA port has an IP address",
	Explanation: "NFS finds an RDMA device by IP address, on InfiniBand too, where that takes IPoIB. " +
		"Programs that connect without the connection manager, such as ibv_rc_pingpong, work without one.",
	Fix:      addressRDMAPort,
	CausedBy: causes{AdapterUnsupported, IPoIBJoin},
})

var addressRDMAPort = steps{
	do("Give the RDMA interface an address in the subnet that it shares with the other host",
		"ip addr add ADDRESS/BITS dev {rdma_interface|INTERFACE}").If(unknown("no_ipoib")),
	do("Load IPoIB, and give its interface an address",
		"modprobe ib_ipoib && ip addr add ADDRESS/BITS dev ib0 && ip link set ib0 up").If(known("no_ipoib")),
}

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

var RoCEV1 = declare(spec{
	Code:    "network.roce-v1",
	Summary: "Connections use RoCE v1, which crosses no router and does not talk to RoCE v2",
	Explanation: "RoCE v1 is bare Ethernet and RoCE v2 is UDP. The client picks the version, and the " +
		"server must offer the same; Soft-RoCE and Intel's adapters have only v2, and the first ConnectX " +
		"generations only v1.",
	Fix: steps{
		do("Choose v2",
			"mkdir -p /sys/kernel/config/rdma_cm/{device} && echo 'RoCE v2' > "+
				"/sys/kernel/config/rdma_cm/{device}/ports/{port|1}/default_roce_mode").If(unknown("only_v1")),
		do("With an adapter that has only v1, keep both hosts on one subnet, with v1 on both"),
	},
})

var NetworkRoutine = declare(spec{
	Code: "network.routine", Severity: note,
	Summary:     "A routine message or result about the network",
	Explanation: "This is a note, and no fault.",
})

var SoftRoCEMisplaced = declare(spec{
	Code:    "network.soft-roce-misplaced",
	Summary: "Soft-RoCE sits under a bond or a bridge, where it receives nothing",
	Explanation: "Soft-RoCE takes the packets that IP receives on its own interface, or on a VLAN of it. " +
		"Those of a bond, a bridge or a macvlan arrive on that interface, so connect requests go unanswered. Real " +
		"adapters do belong under the bond.",
	Fix: steps{recreateSoftRoCE},
})

var recreateSoftRoCE = do("Make the device again on {interface}",
	"rdma link delete {device} && rdma link add {device} type rxe netdev {interface}")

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

var PeerUnresolved = ToolGID.Variant("peer-unresolved", spec{
	Symptom:  true,
	CausedBy: causes{PathMTU},
})
