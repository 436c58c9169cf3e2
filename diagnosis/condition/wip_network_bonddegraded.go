package condition

var BondDegraded = declare(spec{
	Code: "network.bond-degraded", Severity: warning, Confidence: certain,
	Summary:     "A slave of the bond is down",
	Explanation: "The bond works on its other slaves, with less to spare for the next failure.",
	Fix: steps{
		do("It is switched off; bring it up", "ip link set {switched_off} up").If(known("switched_off")),
		checkCableAndSwitch.If(unknown("switched_off")),
		do("See what the bond says", "cat /proc/net/bonding/{bond|*}"),
	},
})
