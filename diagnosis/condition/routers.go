package condition

// The conditions of a stretch of the way over Ethernet. {before} and {after} name the hops at its ends, and
// {switch_port} the port that this host is cabled to, if the stretch starts there.

var lookAtSwitchPort = do("This host is cabled to {switch_port}: start there").If(known("switch_port"))

var HopMTU = PathMTU.Variant("hop", spec{
	Fix: steps{
		do("Raise the MTU to {mtu|the hosts'} on {before|the router}, on {after|the next hop} and on every switch " +
			"port between them, in both directions"),
		lookAtSwitchPort,
		lowerClientMTU,
	},
})

var SwitchPortMTU = PathMTU.Variant("announced", spec{
	Fix: steps{
		do("Raise the MTU of {switch_port|the switch port} to {mtu|the host's}, and of every port from there to the server"),
		lowerClientMTU,
	},
})

var HopLoss = PacketLoss.Variant("hop", spec{
	Fix: steps{
		do("Look for CRC errors and drops on the ports between {before|the router} and {after|the next hop}. " +
			"The loss may be in either direction"),
		lookAtSwitchPort,
		do("After a change, count again", "nfsrdma-doctor path {server}"),
	},
})

var HopFilters = TrafficFiltered.Variant("hop", spec{
	Side: fabric,
	Explanation: "Ordinary packets get past this point and those to RoCE's UDP port do not, so an access list or a " +
		"firewall drops them.",
	Fix: steps{
		do("Let UDP port 4791 through in both directions, on {before|the router} and up to {after|the next hop}").On(roce),
	},
})

var HopEndsWay = ServerUnreachable.Variant("hop", spec{
	Side: fabric,
	Explanation: "The routers up to this one answer. It has no route onwards, the link or the host behind it is down, " +
		"or no route leads back from there. A hard mount hangs until the server is reached again.",
	Fix: steps{
		do("On {before|the last router}, check the route to {server}, its link and its access lists"),
		onServer("Check on the console that it is up, and has a route back", "ip -br address; ip route"),
	},
})

var HopLoop = ServerUnreachable.Variant("loop", spec{
	Side:        fabric,
	Explanation: "Routers pass the packets to each other until they expire. One has lost its route, and falls back on a default.",
	Fix:         steps{do("Compare the routes to {server} on {before|the first router} and on {after|the next}")},
})

var HopDelay = PathLatency.Variant("hop", spec{
	Severity: note,
	Fix: steps{
		do("Unless {before|the router} and {after|the next hop} are that far apart, look between them for a full " +
			"queue, a shaper or a detour"),
		do("If it is distance, keep more under way: a larger read-ahead, large blocks and several streams"),
	},
})

var PFCMismatch = declare(spec{
	Code: "network.pfc-mismatch", Severity: warning, Side: fabric,
	Summary: "This host and its switch port have PFC on different priorities",
	Explanation: "A pause frame works only if both ends of a link have PFC on its priority. Otherwise packets are " +
		"dropped under load, and RoCE repeats everything from each one on.",
	Fix: steps{
		do("Enable PFC on the same priorities here and on {switch_port|the switch port}. A change may reset the link",
			"dcb pfc show dev {interface}").On(roce),
	},
})
