package condition

var ExportDenied = declare(spec{
	Code: "nfs.export-denied", Side: server,
	Summary: "The server does not let this client use the export",
	Explanation: "The transport works, and the server turns the request down. Exports go by the client's address, " +
		"and that of an RDMA interface is often not the one that the host's name stands for. The export may also " +
		"have been withdrawn, be read-only, or want another sec= option.",
	Fix: steps{
		onServer("See who may use the export, and with which options", "exportfs -v"),
		onServer("Add {client|the client's RDMA address} to the export's line in /etc/exports, and load that",
			"exportfs -ra"),
		do("If it is listed already: with an fsid=0 export, NFSv4 paths start at that export, so leave its path out"),
	},
	CausedBy: causes{ExportInvalid},
})

var ExportWantsLowPort = ExportDenied.Variant("privileged-port", spec{
	Explanation: "The same request passes over TCP. RDMA connections have no privileged source port, which some " +
		"servers insist on.",
	Fix: steps{
		onServer("Add the option insecure to the export in /etc/exports, and load that", "exportfs -ra"),
	},
})

var NothingExported = ExportDenied.Variant("no-exports", spec{
	Confidence:  certain,
	Summary:     "The NFS server exports nothing",
	Explanation: "nfsd runs and accepts connections, and refuses every mount.",
	Fix: steps{
		onServer("Name the directory and its clients in /etc/exports, and load that", "exportfs -rav"),
	},
})

var FileDenied = ExportDenied.Variant("one-file", spec{
	Severity:    warning,
	Summary:     "The server denies access to one file",
	Explanation: "The mount itself is sound. The file's mode, its owner or the export's options changed meanwhile.",
	Fix: steps{
		onServer("See the file's mode and the export's options", "ls -ld {stored_subject|FILE}", "exportfs -v"),
	},
})
