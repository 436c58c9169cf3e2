package condition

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
