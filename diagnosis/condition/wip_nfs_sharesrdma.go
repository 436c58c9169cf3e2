package condition

var SharesRDMA = declare(spec{
	Code: "nfs.shares-rdma", Severity: note, Side: client,
	Summary: "A mount that asked for TCP runs over the RDMA connection of another",
	Explanation: sharedConnection +
		"A comparison of the two says nothing about RDMA; use vers=3 for TCP.",
})
