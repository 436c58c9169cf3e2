package condition

var NameUnresolved = declare(spec{
	Code: "network.name-unresolved", Confidence: certain,
	Summary:     "The server's name does not resolve to an address",
	Explanation: "Nothing can be sent to the server, and mount fails in the same way.",
	Fix: steps{
		do("Check the spelling, /etc/hosts and DNS", "getent ahosts {server}"),
		do("Or give the address of the server's RDMA interface in place of the name"),
	},
})
