package condition

var ServerClients = declare(spec{
	Code: "nfs.server-clients", Severity: note, Side: server,
	Summary: "Clients have stopped renewing their lease, or cannot be called back",
	Explanation: "Such a client is switched off or cut off. If it should be working, run nfsrdma-doctor " +
		"diagnose on it.",
})
