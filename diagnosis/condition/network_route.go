package condition

// Finding the server: its name, the route to it, and the RDMA device at each end.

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

var ListenAddressNotRDMA = RouteNotRDMA.Variant("listen-address", spec{
	Confidence: likely,
	Summary:    "A program cannot listen for RDMA on the address that it was given",
	Explanation: "The address must be this host's own, on an IPoIB interface or on the Ethernet interface of a RoCE " +
		"or iWARP port.",
	Fix: steps{do("Choose the address of an interface that has an RDMA device", "ip -br address", "rdma link")},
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
