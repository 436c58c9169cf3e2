package condition

var PortErrors = declare(spec{
	Code: "port.errors", Severity: warning, Side: fabric,
	Summary: "The link damages packets, or goes down and up",
	Explanation: "Symbol, receive and integrity errors come from the cable, a transceiver or a port at " +
		"either end. Each damaged packet must be sent again, and each drop of the link stalls or ends the " +
		"connections on it.",
	Fix: steps{
		do("Reseat, clean or swap the cable, and try another switch port"),
		do("See whether the counters still rise (InfiniBand: perfquery -R resets them)", "nfsrdma-doctor watch"),
	},
	CausedBy: causes{PortCable},
})
