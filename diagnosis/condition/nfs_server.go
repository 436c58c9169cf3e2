package condition

// This file has what only the server's own view shows.

var ExportOpen = declare(spec{
	Code: "nfs.export-open", Severity: warning, Confidence: certain, Side: server, Maker: linux,
	Summary: "A space before an export's options opens it to the world",
	Explanation: "exportfs reads \"client (options)\" as two entries. The client gets the defaults, which are " +
		"read-only with root squashed, and every other host in the world gets the options.",
	Fix: steps{
		onServer("Remove the space, so that the entry reads {entry|client(options)}, and load that", "exportfs -ra"),
		onServer("Check that <world> is listed only where it is meant", "exportfs -v"),
	},
})

var ExportsNotApplied = declare(spec{
	Code: "nfs.exports-not-applied", Severity: warning, Side: server, Maker: linux,
	Summary: "The exports were edited, and the change is not in effect",
	Explanation: "nfsd goes by the table that exportfs last loaded. The edit takes effect at the next exportfs -r " +
		"or restart, unless exportfs rejects it.",
	Fix: steps{
		onServer("See what is in effect. What was exported by hand and is in no file goes with the next step",
			"exportfs -v"),
		onServer("Load the files, and read any complaint", "exportfs -ra"),
	},
})

var ClientNotCovered = ExportDenied.Variant("not-covered", spec{
	Maker:   linux,
	Summary: "No export covers a client's address",
	Explanation: "The server refuses whatever this address asks for. Exports go by the address that a client " +
		"connects from, and that of an RDMA interface is often not the one that the host's name stands for.",
	Fix: steps{
		onServer("If it should have access, add {client|the address} to the export's line in /etc/exports, and "+
			"load that", "exportfs -ra"),
		onClient("If not, unmount what is left of the mount"),
	},
	CausedBy: causes{ExportsNotApplied},
})

var ExportTLSOnly = ExportDenied.Variant("tls-only-export", spec{
	Maker:   linux,
	Summary: "The export admits only TLS, which RDMA cannot carry",
	Explanation: "An export whose xprtsec= lacks none refuses every connection without TLS, and Linux has TLS " +
		"over TCP only.",
	Fix: steps{
		onClient("If the data must stay encrypted, mount with proto=tcp,xprtsec=tls (or mtls)"),
		onServer("If clear text is acceptable on the RDMA network, give that network an entry of its own without "+
			"xprtsec= in /etc/exports, and load that", "exportfs -ra"),
	},
})

var ExportFolderMissing = ExportMissing.Variant("no-folder", spec{
	Maker:       linux,
	Confidence:  certain,
	Summary:     "An exported folder does not exist",
	Explanation: "Mounts of it fail, and those that exist have gone stale.",
	Fix: steps{
		onServer("Restore {export|the folder} or mount its file system, or else take it out of /etc/exports. Then",
			"exportfs -ra"),
	},
})

var ExportFolderUnmounted = ExportMissing.Variant("not-mounted", spec{
	Maker:   linux,
	Summary: "The file system of an exported folder is not mounted",
	Explanation: "Clients are refused, or see the bare folder under the mount point and write to the wrong disk. " +
		"Their earlier mounts have gone stale.",
	Fix: steps{
		onServer("Mount it, and export again", "mount {stored_mount|DIRECTORY} && exportfs -ra"),
		onServer("The export option mountpoint keeps a bare folder from being served"),
	},
})

var MountdGone = ExportFailed.Variant("mountd-gone", spec{
	Maker:      linux,
	Confidence: certain,
	Summary:    "rpc.mountd is not running",
	Explanation: "nfsd asks rpc.mountd who may use an export, for NFSv4 too. New mounts hang or are refused, and " +
		"working ones follow when the kernel's cached answers expire, within half an hour.",
	Fix: steps{
		onServer("See why it ended, and start it", "journalctl -u nfs-mountd -b | tail",
			"systemctl restart nfs-mountd"),
	},
})

var MountdHangs = ExportFailed.Variant("mountd-hangs", spec{
	Maker:      linux,
	Confidence: likely,
	Summary:    "rpc.mountd does not answer",
	Explanation: "nfsd asks rpc.mountd who may use an export, for NFSv4 too, and clients wait meanwhile. Unless it " +
		"was stopped by a signal, it mostly waits for a name service or for an exported file system.",
	Fix: steps{
		onServer("See what it waits for", "ps -o pid,stat,wchan:32,comm -C rpc.mountd,nfsv4.exportd"),
		onServer("Check that a client's address resolves at once", "time getent hosts {client|ADDRESS}"),
		onServer("Restart it, which leaves nfsd and the mounts in place", "systemctl restart nfs-mountd"),
	},
})

var ServerFirewall = NetworkFirewall.Variant("on-server", spec{
	Side:    server,
	Summary: "The server's own firewall drops RDMA packets",
	Explanation: "Soft-RoCE and Soft-iWARP pass through the host's firewall, unlike the traffic of a real adapter. " +
		"NFS over TCP may work meanwhile.",
	Fix: steps{
		onServer("Find the rule", "nft -a list ruleset").If(unknown("allow_in")).If(unknown("allow_out")),
		onServer("Let this client's packets in", "{allow_in}").If(known("allow_in")),
		onServer("Let the packets to this client out", "{allow_out}").If(known("allow_out")),
		onServer("Allow {firewall_port|the port of RDMA} for the clients' network, in whatever manages the firewall"),
	},
})

var ListenerElsewhere = NoListener.Variant("other-address", spec{
	Maker:       linux,
	Summary:     "The RDMA listener is bound to another address of the server",
	Explanation: "nfsdctl binds the listener to the addresses of host= in nfs.conf, which portlist does not show.",
	Fix: steps{
		onClient("Mount the server as {bound_address|the address that it listens on}"),
		onServer("Or add {address|the other address} to host= under [nfsd] in /etc/nfs.conf, and restart nfs-server"),
	},
})

var NoRouteToClient = NoRoute.Variant("to-client", spec{
	Side:    server,
	Summary: "The server has no route to the client",
	Fix: steps{
		onServer("Give the RDMA interface an address in the client's subnet, or a route to it",
			"ip route get {client}", "ip -br address"),
	},
})

var ClientRouteNotRDMA = RouteNotRDMA.Variant("to-client", spec{
	Side: server, Confidence: likely,
	Summary: "The server's route to the client leaves through an interface that has no RDMA device",
	Explanation: "Only TCP can work with this address. It may be the client's address on the management network, " +
		"or the server lacks a route over the RDMA network.",
	Fix: steps{
		onClient("Find the address of its RDMA interface, and ask about that one", "rdma link", "ip -br address"),
		onServer("If this is that address, route it through an interface that has an RDMA device",
			"ip route get {client}", "rdma link"),
	},
})

var ClientOnTCP = TCPMount.Variant("seen-by-server", spec{
	Summary: "The client is connected over TCP, not RDMA",
	Fix:     steps{onClient("Find out why, and how to mount it again", "nfsrdma-doctor diagnose MOUNT")},
})
