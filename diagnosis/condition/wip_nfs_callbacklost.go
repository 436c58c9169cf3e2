package condition

var CallbackLost = declare(spec{
	Code: "nfs.callback-lost", Severity: warning, Confidence: possible, Side: server,
	Summary: "The server cannot match a client's answer to its callback",
	Explanation: "An NFSv4.1 callback was answered late or on another connection. Once is harmless; if it " +
		"repeats and that client hangs, it is a bug in the server's kernel.",
	Fix: steps{
		do("Upgrade the server's kernel. Until then do without delegations, from the next start of nfsd",
			"sysctl fs.leases-enable=0"),
	},
})
