package condition

var LinkLost = declare(spec{
	Code: "port.link-lost", Severity: warning,
	Summary: "A link went down",
	Explanation: "Connections over this port stop while it is down. The cause is the cable, the switch " +
		"port, or somebody who took the interface down.",
	Fix: steps{
		do("Check the cable and the switch port, and the switch's log at that time"),
		do("See the state now", "ibstat; ip -br link"),
	},
	CausedBy: causes{AdapterUnresponsive, AdapterPower, TransmitTimeout, StartFailed, PortCable},
})
