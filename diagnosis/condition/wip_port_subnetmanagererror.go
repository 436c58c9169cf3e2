package condition

var SubnetManagerError = declare(spec{
	Code: "port.subnet-manager-error", Side: fabric,
	Summary: "The subnet manager cannot do its work",
	Explanation: "Ports stay in Initializing, and paths are missing, until a subnet manager has configured " +
		"the fabric.",
	Fix: steps{
		do("See whether one is master", "sminfo"),
	},
})

var SubnetManagerComplains = SubnetManagerError.Variant("unknown", spec{
	Symptom:  true,
	CausedBy: causes{PortDown},
})

// TWIN port.subnet-manager-complains: The subnet manager logged an error
// TWIN   This message is not one that is known here. opensm logs errors whenever a node leaves or joins; it matters if it goes on.
// TWIN   - Check the fabric's links and routes:  ibqueryerrors; iblinkinfo
