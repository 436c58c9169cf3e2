package condition

var ExportDenied = declare(spec{
	Code: "nfs.export-denied", Side: server,
	Summary: "The server does not let this host use the export",
	Explanation: "The transport works, and the server turns the request down. Exports go by the client's " +
		"address, and the address of an RDMA interface is often not the one that the host's name stands for.",
	Fix: steps{
		onServer("Add this host's address to the export in /etc/exports, and then", "exportfs -ra"),
	},
	CausedBy: causes{ExportInvalid},
})

// TWIN nfs.access-denied: The server denies this client what it allowed before
// TWIN   The export was withdrawn or no longer names this client, or it now wants another sec= option. The path to the server works, since the server says so itself.
// TWIN   - On the server, see that the export still names this client's address:  exportfs -v

// TWIN nfs.trace-denied: The server refuses this client
// TWIN   The transport works, since the server answered. The path is not exported to the client's address on the RDMA network, or the export needs another sec= option, or it is read-only.
// TWIN   - On the server, compare the export's clients and options with the client's RDMA address:  exportfs -v

// TWIN nfs.server-not-exported: The server does not export the path to this client
// TWIN   The server goes by the address that the connection comes from. Over RDMA that is the address of the client's RDMA interface, which is often not the one that its name resolves to.
// TWIN   - Add the client's RDMA address to /etc/exports, then load that:  exportfs -rav

// TWIN nfs.server-no-exports: The NFS server exports nothing
// TWIN   nfsd runs and accepts connections, and refuses every mount.
// TWIN   - Name the directory and its clients in /etc/exports, then load that:  exportfs -rav
