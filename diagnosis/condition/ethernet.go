package condition

// The conditions of the Ethernet under RoCE and iWARP.

var PortLight = PortCable.Variant("light", spec{
	Severity: warning, Side: fabric,
	Summary: "An optical module receives too little or too much light",
	Explanation: "Too little light comes from a dirty connector, a bent or overlong fibre, or a failing laser at the " +
		"other end. Too much comes from a long-range module on a short fibre. Either damages packets.",
	Fix: steps{
		do("Clean the connectors at both ends, then try another fibre, and another module at the other end"),
		do("Read the light levels again", "ethtool -m {interface}"),
	},
})

var PortFlaps = PortErrors.Variant("flaps", spec{
	Explanation: "The link goes down and comes back, and each time the connections on it stall or end. The cause is " +
		"the cable, a transceiver, or the port at either end.",
	Fix: steps{
		swapCable,
		do("Read the switch's log for this port, and catch the next drop", "nfsrdma-doctor watch --save drop.tar.gz"),
	},
})

const roceSettings = "/sys/kernel/config/rdma_cm/{device}"

var PriorityUnprotected = declare(spec{
	Code: "network.priority-unprotected", Severity: warning,
	Summary: "PFC or ECN covers another priority than the one that NFS travels in",
	Explanation: "The kernel's NFS chooses no priority, so it gets the port's default, whatever a benchmark was told " +
		"to use. Under load its packets are then dropped where others are paused or slowed. The server answers " +
		"with the client's ToS.",
	Fix: steps{
		do("Give new RoCE connections the ToS of priority {priority}, now and at each boot. This moves every program "+
			"that chooses none", "mkdir -p "+roceSettings,
			"echo {tos} > "+roceSettings+"/ports/{port|1}/default_roce_tos").If(known("default_tos")),
		do("The driver forces one ToS on all of the port's RoCE traffic. Make it that of priority {priority}",
			"echo {tos} > /sys/class/infiniband/{device}/tc/{port|1}/traffic_class").If(known("forced_tos")),
		do("Tag the packets with priority {priority}, now and at each boot. This moves the VLAN's other packets of "+
			"that kind too", "ip link set {vlan} type vlan egress-qos-map {kernel_priority}:{priority}").If(known("vlan")),
		do("If the switches go by DSCP, have the port do so too (mlnx_qos --trust dscp, or dcb app), and run this " +
			"again for the ToS to set").If(known("ignores_dscp")),
		do("Or protect the priority that NFS has now, on both hosts and every switch", "dcb pfc show dev {interface}"),
		do("Unmount and mount again: a connection keeps its priority"),
	},
})

// RejectedOnRoCE is reject reason 28 for a connection with packets above the usual MTU.
var RejectedOnRoCE = ConnectFailed.Variant("mtu-refused", spec{
	Explanation: "A Broadcom adapter refuses a connection whose packets are larger than its own MTU allows, and the " +
		"client chooses that size from its own MTU alone. Otherwise the listener is bound to another address, or " +
		"could not set the connection up.",
	Fix: append(steps{
		onServer("See that the MTU is no smaller than that of the client's {interface|interface}", "ip link"),
	}, ConnectFailed.Fix...),
	CausedBy: causes{MTUMismatch},
})

var (
	LossInbound = PacketLoss.Variant("inbound", spec{
		Fix: append(steps{
			do("Start with what leads to this host: the server's cable, the switch port that sends to this one, " +
				"and this port's receive errors and discards"),
		}, PacketLoss.Fix...),
	})
	LossOutbound = PacketLoss.Variant("outbound", spec{
		Fix: append(steps{
			do("Start with what leads to the server: receive errors on this host's switch port, discards on the " +
				"switch port that sends to the server, and the server's own port"),
		}, PacketLoss.Fix...),
	})
)
