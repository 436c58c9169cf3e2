package condition

var PortDegraded = declare(spec{
	Code: "port.degraded", Severity: warning, Side: fabric,
	Summary: "An InfiniBand link runs below its width or speed",
	Explanation: "A link that cannot train on all lanes, or at full speed, comes up with what it can. It " +
		"works, slowly. The usual cause is a bad, badly seated or under-rated cable; an older switch does the " +
		"same.",
	Fix: steps{
		do("Reseat or swap the cable, and try another switch port"),
		do("Compare with what both ends support", "iblinkinfo"),
	},
})

// TWIN port.fabric-link: A link of the fabric is slower than it could be, or is not configured
// TWIN   A link that trains below the width or speed of both its ports has a bad or unsuitable cable, or a port set to a lower rate. One that stays in Initialize has not been configured by a subnet manager.
// TWIN   - Reseat or replace the cable of a slow link, then look again:  iblinkinfo
// TWIN   - See whether a subnet manager answers, and start opensm on one host or enable it on a switch if none does:  sminfo
