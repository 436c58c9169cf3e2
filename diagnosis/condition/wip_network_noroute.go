package condition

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
