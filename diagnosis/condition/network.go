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

var ExpectedMTU = declare(spec{
	Code: "network.expected-mtu", Severity: warning, Confidence: certain, Symptom: true,
	Summary:     "An MTU is not the one that the site expects",
	Explanation: "On RoCE, hosts that disagree about the MTU lose large messages while small ones arrive.",
	Fix: steps{
		do("Set the site's MTU in the interface's permanent configuration, then mount again"),
		correctExpectFile,
	},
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

var InterfaceMTU = declare(spec{
	Code:    "network.interface-mtu",
	Summary: "An interface's MTU is too low for its RDMA packets",
	Explanation: "RoCE sends packets of 256 to 4,096 bytes plus up to 96 bytes of headers, and picks the " +
		"largest size that fits the MTU of the interface that has the address. They are never fragmented, so " +
		"every interface below must take them.",
	Fix: steps{
		do("Raise it, here and along the whole path; full-size packets need 4200",
			"ip link set {interface} mtu {mtu|1500}"),
	},
})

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

var IPoIBMode = declare(spec{
	Code: "network.ipoib-mode", Severity: warning, Confidence: possible,
	Summary: "IPoIB interfaces of one subnet differ in their mode and MTU",
	Explanation: "Connected mode allows an MTU of 65,520, and datagram mode one of 2,044 or 4,092. Between " +
		"the two, large IP packets are dropped as \"too long to send\". RDMA itself is not affected, but NFS over " +
		"TCP and mountd are.",
	Fix: steps{
		do("Compare the mode and MTU of all hosts",
			"grep . /sys/class/net/{interface|ib*}/mode /sys/class/net/{interface|ib*}/mtu"),
		do("Use one mode everywhere; current Mellanox adapters offer only datagram",
			"echo datagram > /sys/class/net/{interface}/mode"),
	},
})

var ListenAddressNotRDMA = RouteNotRDMA.Variant("listen-address", spec{
	Confidence: likely,
	Summary:    "A program cannot listen for RDMA on the address that it was given",
	Explanation: "The address must be this host's own, on an IPoIB interface or on the Ethernet interface of a RoCE " +
		"or iWARP port.",
	Fix: steps{do("Choose the address of an interface that has an RDMA device", "ip -br address", "rdma link")},
})

var MTUMismatch = declare(spec{
	Code: "network.mtu-mismatch", Severity: warning, Side: server,
	Summary: "The client's MTU is larger than the server's",
	Explanation: "On RoCE the client chooses the packet size of a connection from its own MTU alone. A " +
		"server with a smaller one cannot carry those packets, so the mount and small files work and large ones " +
		"hang. The other way round does no harm.",
	Fix: steps{
		onServer("Raise the MTU to the client's, if every switch port between them takes it",
			"ip link set {server_interface|INTERFACE} mtu {mtu|9000}"),
		onClient("Or lower the MTU to the server's", "ip link set {interface} mtu {server_mtu|1500}"),
		onClient("Mount again: a connection keeps its packet size"),
	},
})

var NameUnresolved = declare(spec{
	Code: "network.name-unresolved", Confidence: certain,
	Summary:     "The server's name does not resolve to an address",
	Explanation: "Nothing can be sent to the server, and mount fails in the same way.",
	Fix: steps{
		do("Check the spelling, /etc/hosts and DNS", "getent ahosts {server}"),
		do("Or give the address of the server's RDMA interface in place of the name"),
	},
})

var NeighbourTable = declare(spec{
	Code: "network.neighbour-table", Severity: warning,
	Summary: "The neighbour table is full",
	Explanation: "The host knows more neighbours than its ARP table holds, so resolving a peer's address " +
		"fails now and then, for RDMA too.",
	Fix: steps{
		do("Raise the limits above the number of hosts",
			"sysctl net.ipv4.neigh.default.gc_thresh2=8192 net.ipv4.neigh.default.gc_thresh3=16384"),
	},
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

var NoNeighbour = declare(spec{
	Code: "network.no-neighbour", Severity: warning, Side: eitherSide,
	Summary: "The server, or the router to it, does not answer ARP",
	Explanation: "RDMA sends nothing until ARP or neighbour discovery has resolved the address. The address is " +
		"wrong, that host or its interface is down, or it is on another subnet, VLAN or partition.",
	Fix: steps{
		do("See which interface the route takes, and make plain IP work on it first",
			"ip route get {server}; ping -c 3 {server}; ip neigh"),
		onServer("Check that the interface is up and has this address", "ip -br address"),
		do("Check that a subnet manager runs, and that both ports are in one partition", "sminfo").On(infiniBand),
	},
	CausedBy: append(causes{InterfaceDown, NoGID, ServerUnreachable}, deadLink...),
})

var NoRoute = declare(spec{
	Code: "network.no-route", Confidence: certain,
	Summary: "This host has no route to the server",
	Explanation: "RDMA finds its device and its peer through the IP routing table. An interface that goes " +
		"down takes its routes with it.",
	Fix: steps{
		do("Give the RDMA interface an address in the server's subnet, or a route to it",
			"ip addr add ADDRESS/BITS dev {interface}"),
	},
	CausedBy: append(causes{NoDriver, InterfaceDown}, deadLink...),
})

var (
	NoRouteAddressLost = NoRoute.Variant("address-lost", mountAddressLost)
	NoRouteOverruled   = NoRoute.Variant("overruled", subnetOverruled)
	NoRouteInContainer = NoRoute.Variant("container", mountedByHost)
)

// mountAddressLost is for a mount whose own address is on no interface any more.
var mountAddressLost = spec{
	Fix: steps{
		do("Bring the RDMA interface up", "ip link set {rdma_interface|INTERFACE} up").If(known("switched_off")),
		restoreMountAddress,
	},
}

var restoreMountAddress = do("The mount was made from {lost_address}. If no interface has that address, give it "+
	"back", "ip addr add {lost_address}/BITS dev {rdma_interface|INTERFACE}")

// subnetOverruled is for a server in the subnet of a working RDMA interface.
var subnetOverruled = spec{
	Fix: steps{
		do("{server} is in the subnet of {rdma_interface}, whose route is missing or loses to another route or "+
			"rule. Find and correct that", "{ip|ip} rule", "{ip|ip} route show table all match {server}"),
	},
}

var OtherServer = declare(spec{
	Code: "network.other-server", Severity: note, Side: eitherSide,
	Summary: "The server in the evidence is not the one that the client uses",
	Explanation: "None of its addresses is one that a client here mounts, so the two ends were not " +
		"compared.",
})

// A connection keeps the packet size that it began with, so one that is open would hang.
var lowerClientMTU = do("Or unmount what uses {interface|the interface}, lower the client's MTU, and mount again",
	"ip link set {interface} mtu {fitting_mtu|1500}").If(unknown("already_small"))

var PathMTU = declare(spec{
	Code: "network.path-mtu", Side: fabric,
	Summary: "Small messages reach the other host, and full packets do not",
	Explanation: "A host, a switch port or a router on the path has a smaller MTU than the sender, and drops its " +
		"large (jumbo) frames. RDMA never fragments them, so mounting and small files work while large reads or " +
		"writes hang.",
	ExplanationOn: map[string]string{
		infiniBand: "The subnet manager sets the path's MTU. Either it allows more than a link can carry, or a " +
			"bad cable damages long packets. Small files work while large reads or writes hang.",
	},
	Fix: steps{
		onBoth("Compare the MTU of the interfaces, and make them the same", "ip link").On(roce, iwarp),
		do("Allow at least {mtu|the hosts' MTU} on every switch port, router and tunnel between "+
			"the hosts").On(roce, iwarp),
		lowerClientMTU.On(roce, iwarp),
		onBoth("Compare active_mtu with the partition's mtu in the subnet manager's partitions.conf",
			"ibv_devinfo").On(infiniBand),
		do("Look for links with errors", "ibqueryerrors").On(infiniBand),
	},
	CausedBy: causes{MTUMismatch, InterfaceMTU, FabricsDiffer},
})

// LargeTransfersLost is for evidence that does not show which packet size is lost.
var LargeTransfersLost = PathMTU.Variant("large-transfers", spec{
	CausedBy: causes{PortDown, PacketLoss, ProtocolError, RPCCompletionError},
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

var RouteNotRDMA = declare(spec{
	Code: "network.route-not-rdma", Confidence: certain,
	Summary: "The route to the server leaves through an interface that has no RDMA device",
	Explanation: "RDMA uses the device under the interface that the IP route picks. Where there is none, as on a " +
		"management network, a mount fails with \"Protocol error\", although ping and NFS over TCP work. Often the " +
		"server's name gives its address on that other network.",
	Fix: steps{
		do("Mount the server by its address on the RDMA network ({networks|IPoIB or RoCE}), or route it through there"),
		do("Compare the route's interface with those that have an RDMA device", "ip route get {server}", "rdma link"),
		do("If it has one, see whether the server answers ARP", "ip neigh show {server}").If(unknown("networks")),
		enableRouteAdapter,
		addRouteSoftRoCE,
	},
	CausedBy: append(causes{
		NoDriver, NoDevice, RDMADisabled, AdapterUnsupported, InterfaceDown, NoRoute, NoGID,
	}, deadLink...),
})

var AddressUnresolved = RouteNotRDMA.Variant("address-unresolved", spec{

	CausedBy: causes{ServerUnreachable, NeighbourTable, RPCRDMAMissing, NoneListed, ToolNotActive, NoCarrier},
})

var (
	RouteAddressLost = RouteNotRDMA.Variant("address-lost", mountAddressLost)
	RouteOverruled   = RouteNotRDMA.Variant("overruled", subnetOverruled)
	RouteInContainer = RouteNotRDMA.Variant("container", mountedByHost)
	RouteNoAddress   = RouteNotRDMA.Variant("no-address", spec{
		Fix: append(addressRDMAPort, enableRouteAdapter, addRouteSoftRoCE),
	})
)

var RouteWrongSlave = RouteNotRDMA.Variant("wrong-slave", spec{
	Fix: steps{
		do("Make the slave that has one active", "ip link set {bond} type bond active_slave {rdma_interface}"),
		do("Bond only interfaces that all have an RDMA device, or the next failover breaks the mount again"),
	},
})

var enableRouteAdapter = do("Or, if {interface} is meant to carry RDMA, enable that on its adapter and load the "+
	"driver", "modprobe {module}").If(known("module"))

var addRouteSoftRoCE = do("Or put Soft-RoCE on that interface too",
	"rdma link add rxe_{interface} type rxe netdev {interface}").If(known("soft_roce"))

var NetworkRoutine = declare(spec{
	Code: "network.routine", Severity: note,
	Summary:     "A routine message or result about the network",
	Explanation: "This is a note, and no fault.",
})

var ServerAddressNotRDMA = declare(spec{
	Code: "network.server-address-not-rdma", Side: server,
	Summary: "The client uses an address of the server that no RDMA device serves",
	Explanation: "An RDMA connection can end only on the device of the interface that has the address. TCP " +
		"and ping work through any interface, which hides the mistake.",
	Fix: steps{
		onServer("See which interface has the RDMA device, and mount that one's address", "rdma link",
			"ip -br address"),
	},
})

var ServerUnreachable = declare(spec{
	Code: "network.server-unreachable", Side: eitherSide,
	Summary: "The server does not answer over plain IP",
	Explanation: "The fault is not in RDMA or NFS. The server is down or has lost its link, the address or the " +
		"route is wrong, or a firewall or the network between the hosts drops the packets. A hard mount hangs " +
		"until the server is back.",
	Fix: steps{
		do("Check the route, and whether the server answers ping and ARP",
			"ip route get {server}; ping -c 3 {server}; ip neigh"),
		onServer("Check on the console that it is up, has a link and holds this address", "ip -br address"),
		do("If it answers ping, open the TCP port that 'traffic serve' prints in its firewall").If(known("peer")),
		do("Try from another client. If that works, check this host's switch port, VLAN and firewall"),
	},
	CausedBy: append(causes{
		NoCarrier, NoRoute, NeighbourTable, WrongNeighbour, DuplicateAddress, ServerMoved,
	}, deadLink...),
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
