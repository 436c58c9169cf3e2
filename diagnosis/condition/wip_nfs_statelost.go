package condition

var StateLost = declare(spec{
	Code: "nfs.state-lost", Severity: warning,
	Summary: "The client lost its NFSv4 state on the server",
	Explanation: "The lease ran out during an outage, or the server restarted. Locks may be gone, and " +
		"programs that held them get I/O errors.",
	Fix: steps{
		do("Find the outage or the restart before it, and restart programs that held locks"),
	},
	CausedBy: causes{NotResponding},
})

var _ = StateLost.Variant("same-identity", spec{
	Explanation: "Two clients with one host name take each other's lease away.",
	Fix:         steps{do("Give each client its own host name, or its own nfs.nfs4_unique_id")},
})
