package condition

var ServerDefers = declare(spec{
	Code: "nfs.server-defers", Severity: warning, Side: server,
	Summary: "The server answers, but keeps asking the client to try again later",
	Explanation: "After a restart a server opens no file during its grace period, usually 90 seconds. It also puts " +
		"calls off while it recalls a file from another client or from tape, and when its storage or rpc.mountd is " +
		"slow. Programs wait meanwhile.",
	Fix: steps{
		do("Wait two minutes and try again"),
		onServer("If it lasts, see whether nfsd keeps restarting or is stuck", "dmesg | grep -i nfsd",
			"nfsrdma-doctor diagnose"),
	},
})
