package condition

import "github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"

var PortDown = declare(spec{
	Code: "port.down", Confidence: certain,
	Summary: "The RDMA port is down",
	Explanation: "The port has no link: a hard mount hangs until the link is back, and a new mount fails. On a " +
		"server the RDMA listener still looks right.",
	Fix: steps{
		bringPortUp.On(roce, iwarp),
		checkCableAndSwitch,
		do("See that the other end is powered, and set to InfiniBand and not to Ethernet").On(infiniBand),
		restoreMountAddress.If(known("lost_address")),
	},
	CausedBy: causes{AdapterUnresponsive, AdapterPower, VFNoGUID, PortCable},
})

var (
	checkCableAndSwitch = do("Check the cable and its transceivers at both ends, and that the switch port is enabled")
	swapCable           = do("Reseat or swap the cable, and try another switch port")
	bringPortUp         = do("Bring the interface up", "ip link set {interface} up")
)

var (
	PortSwitchedOff = portDownBecause("switched-off", bringPortUp)
	PortUnplugged   = portDownBecause("no-carrier", checkCableAndSwitch,
		do("See that both ends agree on speed and FEC", "ethtool {interface}"))
	PortTraining = portDownBecause("training", swapCable,
		do("See that the adapter, the cable and the switch have a speed in common"))
	PortVirtual  = portDownBecause("virtual", virtualPortSteps...)
	PortDisabled = portDownBecause("disabled", checkCableAndSwitch,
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
