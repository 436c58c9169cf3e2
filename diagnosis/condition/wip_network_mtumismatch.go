package condition

var MTUMismatch = declare(spec{
	Code: "network.mtu-mismatch", Severity: warning, Side: server,
	Summary: "The client's MTU is larger than the server's",
	Explanation: "On RoCE the client chooses the packet size of a connection from its own MTU alone. A " +
		"server with a smaller one cannot carry those packets, so the mount and small files work and large ones " +
		"hang. The other way round does no harm.",
	Fix: steps{
		do("Give both hosts, and every switch port between them, the same MTU, and mount again",
			"ip link set {interface} mtu {mtu|9000}").If(unknown("server_interface")),
		onServer("Raise the MTU, if the switches allow",
			"ip link set {server_interface} mtu {mtu}").If(known("server_interface")),
		onClient("Or lower it, and mount again",
			"ip link set {interface} mtu {server_mtu}").If(known("server_interface")),
	},
})
