package condition

var VerbsLoopback = declare(spec{
	Code: "verbs.loopback", Severity: warning, Confidence: possible, Symptom: true,
	Summary: "This host cannot exchange RDMA messages with itself",
	Explanation: "The test never leaves the adapter, so the fault is in this host's libraries, driver or " +
		"adapter, unless the adapter is set not to loop traffic back.",
	Fix: steps{
		do("Look for the driver's complaints", "dmesg | nfsrdma-doctor analyze -"),
		do("Test against another host that runs 'traffic serve'", "nfsrdma-doctor traffic run HOST"),
	},
	CausedBy: causes{CreateFailed, RegisterFailed, NoAnswer, InterfaceMTU},
})

var LoopbackCorrupt = VerbsLoopback.Variant("corrupt", spec{
	Severity: fault, Confidence: certain,
	Summary:     "Data that this host sends to itself over RDMA arrives corrupted",
	Explanation: WrongData.Explanation,
})
