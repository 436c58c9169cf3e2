package condition

var SlowResult = declare(spec{
	Code: "traffic.slow-result", Severity: warning, Confidence: possible,
	Summary: "A bandwidth test reached a small part of its port's rate",
	Explanation: "Large messages normally fill most of a link. The limit is then a narrow or slow PCIe " +
		"slot, a slower link or port on the way, retransmission after packet loss, or memory on another NUMA " +
		"node.",
	Fix: steps{
		do("Compare LnkSta with LnkCap at both ends", "lspci -vv"),
		do("Check the rate of the peer's port, and watch for retransmissions during a run", "rdma statistic"),
	},
	CausedBy: causes{PCIeLink, PortDegraded, PortErrors},
})

// TWIN traffic.test-slow: The bandwidth is less than half of what the ports and PCIe links allow
// TWIN   Other traffic, a slower link between switches, flow control, or memory on the other CPU socket can each do that. One queue pair may not fill the fastest adapters.
// TWIN   - Repeat it on idle hosts, with larger messages:  nfsrdma-doctor traffic run HOST --size 1M --duration 3s
