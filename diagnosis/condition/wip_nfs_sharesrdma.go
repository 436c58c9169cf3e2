package condition

var SharesRDMA = declare(spec{
	Code: "nfs.shares-rdma", Severity: note, Side: client,
	Summary: "A mount that asked for TCP runs over the RDMA connection of another",
	Explanation: "Linux keeps one connection for all NFSv4 mounts of a server that have the same minor " +
		"version, whatever address, export and transport each of them names. The first mount decides, and the " +
		"others follow it without a word. A comparison of the two mounts therefore says nothing about RDMA; use " +
		"vers=3 for the one over TCP.",
})
