package condition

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

var AddressUnresolved = RouteNotRDMA.Variant("inferred", spec{

	CausedBy: causes{
		ServerUnreachable, NeighbourTable, RPCRDMAMissing, NoneListed, ToolNotActive, NoCarrier,
	},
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
