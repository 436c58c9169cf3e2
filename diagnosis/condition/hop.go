package condition

// The conditions of the links and switches on the way through an InfiniBand fabric. {hop} names a port, as in
// "leaf3 port 17", and {hop_lid} and {hop_port} address it.

var readHopCounters = do("Read the counters of {hop|the port} again, to see whether they still rise",
	"perfquery {hop_lid} {hop_port}").If(known("hop_lid"))

var HopDegraded = PortDegraded.Variant("hop", spec{
	Fix: steps{
		do("Reseat or swap the cable in {hop|the port}. Traffic on it stops meanwhile"),
		do("Compare with what both ends support", "iblinkinfo"),
	},
})

var HopErrors = PortErrors.Variant("hop", spec{
	Fix: steps{
		do("Reseat, clean or swap the cable in {hop|the port}. Traffic on it stops meanwhile"),
		readHopCounters,
	},
})

var HopErrorsUpstream = PortErrors.Variant("upstream", spec{
	Confidence: possible,
	Explanation: "A switch marks a packet that was damaged before it, and later ports count the mark. This link is " +
		"sound, and the bad one may carry other hosts' traffic only.",
	Fix: steps{do("Find the link that counts symbol or receive errors", "ibqueryerrors")},
})

var HopDrops = PortDrops.Variant("hop", spec{
	Side: fabric,
	Explanation: "A port discards packets that have waited too long for a congested or stalled receiver, that are " +
		"too large for the link, or whose partition (P_Key) it does not allow. It counts for every host that uses " +
		"the link, so this need not concern NFS.",
	Fix: steps{
		readHopCounters,
		do("Look for the slow or bad link behind it", "ibqueryerrors; iblinkinfo"),
	},
})

var HopCongested = PortRoutine.Variant("congested", spec{
	Explanation: "The port had data to send, and had to wait for the other end. That is congestion and no damage: " +
		"every busy link does it.",
})

var HopSaturated = CounterSaturated.Variant("hop", spec{
	Side: fabric,
	Fix: steps{
		do("If nobody monitors these totals, reset the counters of {hop|the port} and run this again",
			"perfquery -R {hop_lid} {hop_port}"),
	},
})

var HopDown = PortDown.Variant("hop", spec{
	Side: fabric,
	Explanation: "The switch's table still sends this traffic to a port that has no link. Where there is another " +
		"way, a running subnet manager changes the tables within seconds.",
	Fix: steps{
		do("Check the cable in {hop|the port}, and that its other end is powered and enabled"),
		askSubnetManager,
	},
})

var HopSilent = QueryUnanswered.Variant("hop", spec{
	Side: fabric,
	Explanation: "The nodes before it answered. Either the link loses packets, or the node behind it hangs, or it " +
		"ignores queries that lack its management key (M_Key), which is no fault.",
	Fix: steps{
		readHopCounters,
		do("Look in the subnet manager's log for timeouts at this port, or for trap 256, which means a key",
			"tail /var/log/opensm*.log"),
	},
})

var ManagerSilent = NoSubnetManager.Variant("silent", spec{
	Explanation: "Ports stay active and connections go on when the subnet manager stops. But no new connection or " +
		"mount gets its path, and no traffic is led around a link that fails.",
})

var NoFabricRoute = declare(spec{
	Code: "port.no-route", Side: fabric,
	Summary: "The InfiniBand switches do not lead to the destination",
	Explanation: "The subnet manager takes a LID out of the switches' tables when its port goes down or is cut off. " +
		"A LID that no port has looks the same.",
	Fix: steps{
		onServer("See that the port is Active, and which LID it has", "ibstat"),
		do("Look for links that are down", "iblinkinfo"),
	},
})

var WrongFabricRoute = NoFabricRoute.Variant("wrong", spec{
	Explanation: "The switches' tables do not fit the cabling, so packets never arrive. That passes within seconds " +
		"while the subnet manager changes the routes. It lasts if cables were moved while none ran, or if two compete.",
	Fix: steps{
		do("Run this again. If it stays, see that exactly one subnet manager is master", "saquery -s"),
		do("See what it makes of the fabric", "tail /var/log/opensm*.log"),
	},
})
