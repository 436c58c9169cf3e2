package condition

var RouteNotRDMA = declare(spec{
	Code: "network.route-not-rdma", Confidence: certain,
	Summary: "The route to the server leaves through an interface that has no RDMA device",
	Explanation: "An RDMA connection uses the device under the interface that the IP route picks. There is " +
		"none, so a mount fails with \"Protocol error\", although ping and NFS over TCP work.",
	Fix: steps{
		do("Mount the server by its address on the RDMA network, or route that address through the RDMA " +
			"interface"),
	},
	CausedBy: append(causes{NoDriver, NoDevice, RDMADisabled, AdapterUnsupported, InterfaceDown, NoRoute, NoGID}, deadLink...),
})

var AddressUnresolved = RouteNotRDMA.Variant("inferred", spec{

	CausedBy: causes{
		ServerUnreachable, NeighbourTable, RPCRDMAMissing, NoneListed, ToolNotActive, NoCarrier,
	},
})

// TWIN network.mount-no-rdma-route: The route to the server does not use an RDMA device
// TWIN   The client could not resolve the server's address to an RDMA device. The route leaves through an interface that is not RDMA-capable (often the server's name gives its Ethernet address), or the server does not answer ARP there.
// TWIN   - Mount by the server's address on the RDMA network (IPoIB or RoCE).
// TWIN   - Check that the route's interface is among the RDMA links:  ip route get SERVER; rdma link

// TWIN network.trace-no-rdma-route: The route to the server leaves by an interface with no RDMA device
// TWIN   RDMA takes its device from the IP route, and address resolution found none on that interface. A client with no RDMA device at all leaves the same trace. mount reports it as "Protocol error".
// TWIN   - Compare the route's interface with those that have an RDMA device:  ip route get SERVER; rdma link
// TWIN   - Mount the server's address on the RDMA network, or correct the route.

// TWIN network.tool-address: The connection manager cannot map an IP address to an RDMA port
// TWIN   rdma_cm follows the IP route and needs an RDMA device with a GID on that route's interface: an IPoIB interface, or the Ethernet interface of a RoCE or iWARP port. It then needs the peer to answer ARP there.
// TWIN   - See which interface the route takes:  ip route get SERVER
// TWIN   - See which interfaces have an RDMA device:  rdma link

// TWIN network.test-address: The address that was tested is not on an RDMA interface
// TWIN   TCP reaches the other host, but over an interface that has no RDMA device, such as a management network. An NFS/RDMA mount of this address fails in the same way.
// TWIN   - On that host, see which interfaces have an RDMA device:  rdma link
// TWIN   - Test, and mount, the server's address on such an interface. On InfiniBand that is an IPoIB interface.

// TWIN traffic.address-error: The connection manager finds no RDMA path to the server's address
// TWIN   No connect request left this host. An RDMA mount fails at the same step, with "Protocol error" or "Network is unreachable".
// TWIN   - Use the address of the server's RDMA interface, and route it through an interface that has an RDMA device
