package condition

var PortDown = declare(spec{
	Code: "port.down", Confidence: certain,
	Summary: "The RDMA port is down",
	Explanation: "The port has no link, so nothing crosses it: a hard mount hangs until the link is back, " +
		"and a new mount fails.",
	Fix: steps{
		do("Check the cable and its transceivers at both ends, and that the switch port is enabled"),
		do("On Ethernet, bring the interface up", "ip link set {interface} up"),
	},
	CausedBy: causes{AdapterUnresponsive, AdapterPower, VFNoGUID, PortCable},
})

// TWIN port.server-inactive: No active RDMA port is behind the server's listener
// TWIN   nfsd accepts an RDMA listener whether or not a device is behind it, so portlist looks right and TCP works while RDMA clients get no answer.
// TWIN   - On the server, see the state of its ports:  rdma link
