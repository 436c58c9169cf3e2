package condition

var SessionLeft = declare(spec{
	Code: "nfs.session-left", Severity: note, Side: server,
	Summary: "The probe could not remove its NFSv4.1 session from the server",
	Explanation: "The session holds no file and no lock. The server drops it when its lease runs out, " +
		"usually after 90 seconds.",
})
