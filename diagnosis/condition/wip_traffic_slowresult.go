package condition

var SlowResult = declare(spec{
	Code: "traffic.slow-result", Severity: warning, Confidence: possible,
	Summary: "A bandwidth test reached a small part of its port's rate",
	Explanation: "Large messages normally fill most of a link. The limit may be a narrow or slow PCIe slot, a " +
		"slower link on the way, other traffic, packet loss, or memory on another NUMA node. One queue pair may " +
		"not fill the fastest adapters.",
	Fix: steps{
		do("Repeat it on idle hosts, with larger messages",
			"nfsrdma-doctor traffic run {peer} --size 1M --duration 3s").If(known("peer")),
		onBoth("Compare LnkSta with LnkCap", "lspci -vv"),
		do("Check the rate of the peer's port, and watch for retransmissions during a run", "rdma statistic"),
	},
	CausedBy: causes{PCIeLink, PortDegraded, PortErrors},
})
