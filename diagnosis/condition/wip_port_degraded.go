package condition

var PortDegraded = declare(spec{
	Code: "port.degraded", Severity: warning, Side: fabric,
	Summary: "An InfiniBand link runs below its width or speed",
	Explanation: "A link that cannot train on all lanes, or at full speed, comes up with what it can, and works " +
		"slowly. The usual cause is a bad, badly seated or under-rated cable; an older switch, or a port set to a " +
		"lower rate, does the same.",
	Fix: steps{
		swapCable,
		do("Compare with what both ends support", "iblinkinfo"),
	},
})
