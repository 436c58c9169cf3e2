package condition

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
)

var PortCable = declare(spec{
	Code:    "port.cable",
	Summary: "The adapter rejects the cable or its optical module",
	Explanation: "The adapter will not bring the link up with this cable or transceiver, since it is " +
		"faulty, unreadable, unsupported or draws too much power.",
	Fix: steps{
		do("Reseat it, then try another cable or module from the adapter vendor's list"),
		do("Read what the adapter sees", "ethtool -m {interface}"),
	},
})

var PortCableTooHot = PortCable.Variant("too-hot", spec{
	Explanation: "Optical modules and active cables overheat in a cage with little airflow, and the adapter then " +
		"takes the link down.",
	Fix: steps{do("Cool the card's cages with more airflow, or use a passive copper cable (DAC)")},
})

var CounterSaturated = declare(spec{
	Code: "port.counter-saturated", Severity: warning, Confidence: possible,
	Summary: "An error counter stands at its maximum, so new errors cannot be seen",
	Explanation: "InfiniBand's error counters are 4 to 16 bits wide and stop when they are full. The link " +
		"had many errors once; whether it still does is unknown.",
	Fix: steps{do("As root, reset the counters and run this again", "perfquery -R -C {device} -P {port}")},
})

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

var PortSpeedLimited = PortDegraded.Variant("speed-limited", spec{
	Explanation: "A link runs at the highest speed that is enabled at both ends and that the cable is coded for.",
	Fix: steps{
		do("Compare Enabled Link Speed with Supported Cable Speed", "mlxlink -d {device} -m"),
		do("Use a cable that is rated for the adapter's speed and protocol, or enable that speed on the adapter " +
			"(mlxlink --speeds) and on the switch port"),
	},
})

var PortDown = declare(spec{
	Code: "port.down", Confidence: certain,
	Summary: "The RDMA port is down",
	Explanation: "The port has no link: a hard mount hangs until the link is back, and a new mount fails. On a " +
		"server the RDMA listener still looks right.",
	Fix: steps{
		bringPortUp.On(roce, iwarp),
		checkCableAndSwitch,
		do("See that the other end is powered, and set to InfiniBand and not to Ethernet").On(infiniBand).
			OnOmniPath("See that the other end is powered", ""),
		restoreMountAddress.If(known("lost_address")),
	},
	CausedBy: causes{AdapterUnresponsive, AdapterPower, VFNoGUID, PortCable},
})

var (
	checkCableAndSwitch = do("Check the cable and its transceivers at both ends, and that the switch port is enabled")
	swapCable           = do("Reseat or swap the cable, and try another switch port")
	bringPortUp         = do("Bring the interface up", "ip link set {interface} up")

	remakeSoftRoCE = do("Soft-RoCE often makes no connection after that. Then make the device anew",
		"rdma link delete {device} && rdma link add {device} type rxe netdev {interface}").If(onSoftRoCE)
)

func onSoftRoCE(s diagnosis.Scene) bool {
	if s.Host == nil {
		return false
	}
	device := s.Host.Device(s.Names.Get("device"))
	return device != nil && drivers.OfDevice(device).Module == drivers.SoftRoCE
}

var (
	PortSwitchedOff = portDownBecause("switched-off", bringPortUp, remakeSoftRoCE)
	PortUnplugged   = portDownBecause("no-carrier", checkCableAndSwitch,
		do("See that both ends agree on speed and FEC", "ethtool {interface}"))
	PortTraining = portDownBecause("training", swapCable,
		do("See that the adapter, the cable and the switch have a speed in common"))
	PortNoAgreement = portDownBecause("no-agreement",
		do("Set the same speed, FEC and autonegotiation at both ends",
			"ethtool {interface}; ethtool --show-fec {interface}").On(roce, iwarp),
		do("See that the adapter, the cable and the switch have a speed in common").On(infiniBand),
		swapCable)
	PortBadSignal = portDownBecause("bad-signal", do("Clean the optical connectors"), swapCable)
	PortNoCable   = portDownBecause("no-cable", do("Plug the cable in, or reseat it until it latches"))
	PortVirtual   = portDownBecause("virtual", virtualPortSteps...)
	PortDisabled  = portDownBecause("disabled", checkCableAndSwitch,
		do("Some adapters disable a port whose cable is absent or unsupported. If it was switched off, enable it",
			"ibportstate -C {device} -P {port|1} -D 0 {port|1} enable"))
)

func portDownBecause(name string, fix ...diagnosis.Step) *spec {
	return PortDown.Variant(name, spec{Fix: append(fix, restoreMountAddress.If(known("lost_address")))})
}

var PortCameBack = PortDown.Variant("came-back", spec{
	Confidence: likely,
	Explanation: "The link came back, or the traffic moved to another port. A link that comes and goes stalls the " +
		"mount each time.",
	Fix: steps{
		checkCableAndSwitch,
		do("Catch the next drop", "nfsrdma-doctor watch --save drop.tar.gz"),
	},
})

var PortDrops = declare(spec{
	Code: "port.drops", Severity: warning, Confidence: possible, Side: eitherSide,
	Summary: "The port counts failed transfers or dropped packets",
	Explanation: "A port counts for every program that uses it, so this need not concern NFS. Transfers " +
		"are given up when a peer or the path stays silent; packets are discarded under congestion or while a " +
		"link is down; bad requests and missing receive buffers come from software.",
	Fix: steps{
		do("See who else uses the port", "rdma resource show qp"),
		do("See whether it coincides with stalls of the mount", "nfsrdma-doctor watch"),
	},
})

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

var ExpectedActive = declare(spec{
	Code: "port.expected-active", Confidence: certain, Symptom: true,
	Summary:     "A port that the site expects is not active",
	Explanation: "The site names this port as one that must work, whether or not a mount uses it now.",
	Fix: steps{
		do("Check its cable and its switch port, and look at its state", "rdma link"),
		correctExpectFile,
	},
	CausedBy: append(causes{NoDriver}, deadLink...),
})

var ExpectedRate = declare(spec{
	Code: "port.expected-rate", Severity: warning, Confidence: certain, Symptom: true,
	Summary: "A link is slower than the site expects",
	Explanation: "A link trains down when a cable or a connector is bad, or when the switch port is set to " +
		"a lower speed.",
	Fix: steps{
		do("Reseat or replace the cable, and compare the switch port's speed"),
		correctExpectFile,
	},
})

var IPoIBJoin = declare(spec{
	Code: "port.ipoib-join", Side: fabric,
	Summary: "IPoIB cannot join its broadcast group",
	Explanation: "Without the broadcast group there is no ARP on this interface, so neither IP nor RDMA " +
		"connections work. The subnet manager refuses the join if the partition (P_Key) has no IPoIB group, if " +
		"the port is no member of it, or if the group's rate or MTU is more than the port can do.",
	Fix: steps{
		do("In the subnet manager's partitions.conf, give the partition the ipoib flag, this port as a member, "+
			"and a rate and MTU that every port has").OnOmniPath(joinVirtualFabric, ""),
		do("Compare with the groups that exist", "saquery -g"),
	},
	CausedBy: append(causes{LinkLost}, deadLink...),
})

var _ = IPoIBJoin.Variant("no-partition", spec{
	Fix: steps{
		do("See the port's first P_Key, which must not be 0x0000 or 0x8000",
			"cat /sys/class/infiniband/*/ports/*/pkeys/0"),
		do("Add the port to a partition in the subnet manager. For a virtual function, map a P_Key to it on the " +
			"hypervisor"),
	},
})

var _ = IPoIBJoin.Variant("no-subnet-manager", spec{
	Explanation: "The join timed out or could not be sent. No subnet manager is running, or it is restarting or " +
		"overloaded.",
	Fix: steps{do("See whether one answers, and start opensm on one host if not", "sminfo")},
})

var LinkLost = declare(spec{
	Code: "port.link-lost", Severity: warning,
	Summary: "A link went down",
	Explanation: "Connections over this port stop while it is down. The cause is the cable, the switch " +
		"port, or somebody who took the interface down.",
	Fix: steps{
		do("Check the cable and the switch port, and the switch's log at that time"),
		do("See the state now", "rdma link; ip -br link"),
		do("Look at the port. Down means the cable, and Initializing that no subnet manager (opensm) runs",
			"ibstat").On(infiniBand),
	},
	CausedBy: causes{AdapterUnresponsive, AdapterPower, TransmitTimeout, StartFailed, PortCable},
})

var NoCarrier = declare(spec{
	Code: "port.no-carrier", Confidence: possible,
	Summary: "An RDMA interface has no link, and the state of its port was not shown",
	Explanation: "An IPoIB interface has a carrier only when its port has a link, a subnet manager has " +
		"activated the port, and the interface is up and has joined its partition's broadcast group.",
	Fix: steps{
		do("Look at the port. DOWN means the cable, and INIT that no subnet manager (opensm) runs", "rdma link"),
		do("If it is ACTIVE, bring the interface up", "ip link set {interface} up"),
		readIPoIBJoin,
	},
	CausedBy: append(causes{IPoIBJoin}, deadLink...),
})

var NoPathRecord = declare(spec{
	Code: "port.no-path-record", Confidence: possible, Side: fabric,
	Summary: "The subnet manager gave no path to the peer",
	Explanation: "Before it connects on InfiniBand, a host asks the subnet manager for a path. The manager is " +
		"down or overloaded (a timeout), or the two ports share no partition (P_Key) or subnet.",
	Fix: steps{
		askSubnetManager,
		onBoth("Compare the partitions", "grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*"),
	},
	CausedBy: deadLink,
})

var NoSubnetManager = declare(spec{
	Code: "port.no-subnet-manager", Side: fabric,
	Summary: "The InfiniBand link is up, but no subnet manager has configured the port",
	Explanation: "Every InfiniBand fabric, even one cable between two hosts, needs a subnet manager to " +
		"hand out LIDs and routes. Until it has, the port carries no traffic.",
	ExplanationOn: map[string]string{
		diagnosis.OmniPath: "Every Omni-Path fabric needs its own fabric manager, opafm, to hand out LIDs and routes. " +
			"Until it has, the port carries no traffic.",
	},
	Fix: steps{
		do("See whether one answers", "sminfo"),
		do("If none does, enable it on a managed switch, or start it on one host of the fabric",
			"systemctl enable --now opensm"),
		do("One opensm serves one port's fabric. If it runs, see why it passes this port over",
			"tail /var/log/opensm*.log"),
	},
	CausedBy: causes{AdapterUnresponsive, VFNoGUID, SubnetManagerError},
})

var PortPKey = declare(spec{
	Code: "port.pkey", Side: fabric,
	Summary: "The port is not, or not fully, a member of the InfiniBand partition",
	Explanation: "The subnet manager gives each port its partition keys (P_Keys). Two ports can talk only " +
		"if both are in the partition, and at least one of them is a full member.",
	Fix: steps{
		do("Compare the P_Keys of both ends; a full member's is 0x8000 or more",
			"grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*"),
		do("Add the port's GUID to the partition on the subnet manager (opensm: partitions.conf, with =full for a "+
			"server), and have it reread the file").OnOmniPath(joinVirtualFabric, ""),
	},
})

var QP1NotReady = declare(spec{
	Code:    "port.qp1-not-ready",
	Summary: "The port is active but cannot set up connections: its QP 1 is not ready to send",
	Explanation: "Every connection request and answer passes through queue pair 1. Once that has failed, " +
		"ping and existing connections still work, and every new connection goes unanswered. Soft-RoCE ends up so " +
		"after its link was down.",
	Fix: steps{do("Unmount or stop nfsd, and reload the adapter's driver, or reboot")},
})

var SoftRoCENotReady = QP1NotReady.Variant("soft-roce", spec{
	Fix: steps{
		do("Unmount what uses it, or on a server stop nfsd"),
		recreateSoftRoCE,
	},
})

var QueryUnanswered = declare(spec{
	Code: "port.query-unanswered", Severity: warning, Confidence: possible,
	Summary: "A management query over the fabric got no answer",
	Explanation: "No subnet manager is running, the link is down, or the port that was asked is off or " +
		"cannot be reached. ibping also needs its own server at the far end (ibping -S). A virtual function may " +
		"not send such queries, and RoCE has none.",
	Fix: steps{
		do("See whether the port is Active, with a LID and an SM lid", "ibstat"),
		askSubnetManager,
		do("Look for links that are down, and check their cables", "iblinkinfo"),
	},
	CausedBy: deadLink,
})

var PortRoutine = declare(spec{
	Code: "port.routine", Severity: note,
	Summary:     "A routine message or result about the links or the subnet manager",
	Explanation: "This is a note, and no fault.",
})

var SpareDown = declare(spec{
	Code: "port.spare-down", Severity: note, Confidence: certain,
	Summary:     "A port that is not in use is down",
	Explanation: "Nothing that was seen depends on it. Most likely it has no cable.",
})

const joinVirtualFabric = "In the fabric manager's opafm.xml, make the port a member of the virtual fabric"

var askSubnetManager = do("See whether a subnet manager answers; if none does, start opensm or enable it on a switch",
	"sminfo")

var SubnetManagerError = declare(spec{
	Code: "port.subnet-manager-error", Side: fabric,
	Summary: "The subnet manager cannot do its work",
	Explanation: "Ports stay in Initializing, and paths are missing, until a subnet manager has configured " +
		"the fabric.",
	Fix: steps{
		do("See whether one is master", "sminfo"),
		do("Check the fabric's links, and replace the cable of a port that has errors or does not answer",
			"ibqueryerrors; iblinkinfo"),
	},
})

var _ = SubnetManagerError.Variant("unknown", spec{
	Symptom: true, CausedBy: causes{PortDown},
	Explanation: "This program does not know the message. opensm logs errors whenever a node leaves or joins, so " +
		"it matters only if it goes on.",
})

var _ = SubnetManagerError.Variant("own-port", spec{
	Fix: steps{
		do("opensm needs ib_umad, and a cabled InfiniBand port (not one in Ethernet mode) with no other opensm on "+
			"it. Its option -g names the port's GUID",
			"modprobe ib_umad; ibstat; pgrep -a opensm").
			OnOmniPath("Omni-Path has a fabric manager of its own. Start that one", "systemctl enable --now opafm"),
	},
})

var _ = SubnetManagerError.Variant("duplicate-guid", spec{
	Fix: steps{do("Give each adapter and virtual function a GUID of its own")},
})

var _ = SubnetManagerError.Variant("keys-differ", spec{
	Fix: steps{do("Find both subnet managers, and stop one or give them one sm_key", "saquery -s")},
})

var ToolNotActive = declare(spec{
	Code:    "port.tool-not-active",
	Summary: "The port that a test used is not active",
	Explanation: "A port that is Down has no link: no cable, a switch port that is off, or on RoCE an interface " +
		"that is down. One in Init, or with no LID, waits for a subnet manager. Without -d and -i a test takes " +
		"the first device and port 1, whatever their state.",
	Fix: steps{
		do("Use the active port, by adding", "-d {active_device} -i {active_port}").If(known("active_device")),
		do("Find an active port, and name it with -d and -i", "ibv_devinfo").If(unknown("active_device")),
		do("If the port is meant to work, check its cable and the switch, and that its interface is up", "ip -br link"),
		askSubnetManager.On(infiniBand),
	},
	CausedBy: append(causes{NeedsRDMACM}, deadLink...),
})
