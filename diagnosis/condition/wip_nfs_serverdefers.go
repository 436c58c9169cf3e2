package condition

var ServerDefers = declare(spec{
	Code: "nfs.server-defers", Severity: warning, Side: server,
	Summary: "The server answers, but keeps asking the client to try again later",
	Explanation: "After a restart a server opens no file during its grace period, usually 90 seconds. It " +
		"also puts calls off while it recalls a file from another client or from tape.",
	Fix: steps{
		do("Wait two minutes and try again"),
		do("If it lasts, see on the server whether nfsd keeps restarting", "dmesg | grep -i nfsd"),
	},
})

// TWIN nfs.trace-deferred: The server keeps asking the client to try later
// TWIN   It does so in the grace period after a restart, while it recalls a delegation, and when its storage or rpc.mountd is slow to answer. Programs wait meanwhile.
// TWIN   - If it lasts more than two minutes, on the server:  nfsrdma-doctor diagnose
