package condition

var ServerAddressNotRDMA = declare(spec{
	Code: "network.server-address-not-rdma", Side: server,
	Summary: "The client uses an address of the server that no RDMA device serves",
	Explanation: "An RDMA connection can end only on the device of the interface that has the address. TCP " +
		"and ping work through any interface, which hides the mistake.",
	Fix: steps{
		do("Mount the address of the server's RDMA interface. See which that is, on the server", "rdma link"),
	},
})
