package condition

var DataFrozen = declare(spec{
	Code: "data.frozen", Side: server,
	Summary: "The server answers, but its file system does not",
	Explanation: "The server answers look-ups at once, and never a call that writes. The file system is " +
		"frozen, as by a snapshot or a backup that did not finish, or its disk has stalled. Each waiting call " +
		"ties up one of the server's threads.",
	Fix: steps{
		onServer("See what nfsd waits for, and thaw the file system if it is frozen"),
	},
})

// TWIN data.server-frozen: The server's threads wait for a frozen file system
// TWIN   A snapshot or a backup freezes a file system, normally for a moment. Until it is thawed each write holds a thread, and when none is left NFS hangs for all clients, over TCP too.
// TWIN   - If no snapshot is being taken, thaw the exported file system:  fsfreeze --unfreeze DIRECTORY

// TWIN data.server-blocked: nfsd waits for the server's storage
// TWIN   The server's threads are stuck in the exported file system or below it, so clients get no answers. The transport is not at fault.
// TWIN   - On the server, look for a slow or failed disk, or a frozen file system:  iostat -x 1; dmesg | tail -50
