package condition

var LinkLost = declare(spec{
	Code: "port.link-lost", Severity: warning,
	Summary: "A link went down",
	Explanation: "Connections over this port stop while it is down. The cause is the cable, the switch " +
		"port, or somebody who took the interface down.",
	Fix: steps{
		do("Check the cable and the switch port, and the switch's log at that time"),
		do("See the state now", "rdma link; ip -br link"),
		do("Look at the port. Down means the cable, and Initializing that no subnet manager (opensm) runs",
			"ibstat").On(infiniBand),
	},
	CausedBy: causes{AdapterUnresponsive, AdapterPower, TransmitTimeout, StartFailed, PortCable},
})
