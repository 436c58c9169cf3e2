package condition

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
