package condition

var BondDegraded = declare(spec{
	Code: "network.bond-degraded", Severity: warning, Confidence: certain,
	Summary:     "A slave of the bond is down",
	Explanation: "The bond works on its other slaves, with less to spare for the next failure.",
	Fix: steps{
		do("Check the cable and its transceivers at both ends, and that the switch port is enabled"),
		do("See what the bond says", "cat /proc/net/bonding/*"),
	},
})
