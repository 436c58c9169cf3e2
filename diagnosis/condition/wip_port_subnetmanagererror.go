package condition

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
			"modprobe ib_umad; ibstat; pgrep -a opensm"),
	},
})

var _ = SubnetManagerError.Variant("duplicate-guid", spec{
	Fix: steps{do("Give each adapter and virtual function a GUID of its own")},
})

var _ = SubnetManagerError.Variant("keys-differ", spec{
	Fix: steps{do("Find both subnet managers, and stop one or give them one sm_key", "saquery -s")},
})
