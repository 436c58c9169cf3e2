package condition

// Exports that the server refuses, lacks or cannot serve.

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
	Fix: steps{onServer("Add the option insecure to the export in /etc/exports, and load that", "exportfs -ra")},
})

var NothingExported = ExportDenied.Variant("no-exports", spec{
	Maker:       linux,
	Confidence:  certain,
	Summary:     "The NFS server exports nothing",
	Explanation: "nfsd runs and accepts connections, and refuses every mount.",
	Fix:         steps{onServer("Name the directory and its clients in /etc/exports, and load that", "exportfs -rav")},
})

var FileDenied = ExportDenied.Variant("one-file", spec{
	Severity:    warning,
	Summary:     "The server denies access to one file",
	Explanation: "The mount itself is sound. The file's mode, its owner or the export's options changed meanwhile.",
	Fix: steps{
		onServer("See the file's mode and the export's options", "ls -ld {stored_subject|FILE}", "exportfs -v"),
	},
})

var ExportWantsKerberos = ExportDenied.Variant("kerberos", spec{
	Side:    client,
	Summary: "The mount needs Kerberos, and this host is not set up for it",
	Explanation: "The kernel gets its tickets from rpc.gssd, which takes the host's key from /etc/krb5.keytab. " +
		"Without them mount says \"access denied\" or \"an incorrect mount option was specified\".",
	Fix: steps{
		onClient("Join this host to the realm, or install its keytab, and check that",
			"klist -k /etc/krb5.keytab").If(known("no_keytab")),
		onClient("Start rpc.gssd", "systemctl start rpc-gssd"),
	},
})

var ExportWantsOtherFlavour = ExportDenied.Variant("other-flavour", spec{
	Confidence: certain, Side: client,
	Summary:     "The export does not take the mount's sec= option",
	Explanation: "The transport works. A mount that names its security flavours tries no other.",
	Fix: steps{
		onClient("Mount with sec={flavour|one that the export takes}"),
		onServer("To allow the other instead, add it to the export's sec= in /etc/exports, and load that",
			"exportfs -ra"),
	},
})

var ExportWantsTLS = ExportDenied.Variant("wants-tls", spec{
	Summary: "The export wants TLS, which RDMA cannot carry",
	Explanation: "An export with xprtsec=tls or mtls refuses every plain connection, and Linux has TLS over TCP " +
		"only.",
	Fix: steps{
		onServer("See the export's xprtsec=", "exportfs -v"),
		onServer("If the data may cross the RDMA network unencrypted, add none to it for {client|this client} in " +
			"/etc/exports, as in xprtsec=none:tls"),
		onClient("To keep TLS, mount with proto=tcp and xprtsec=tls or mtls, which needs tlshd from ktls-utils",
			"systemctl start tlshd"),
	},
})

var _ = ExportDenied.Variant("no-gssd", spec{
	Explanation: "sec=krb5 needs rpc.gssd and a keytab on the client. Old kernels also try it for every NFSv4 " +
		"mount, which then only starts slowly.",
	Fix: steps{onClient("Start it, or mount with sec=sys", "systemctl start rpc-gssd")},
})

var ExportFailed = declare(spec{
	Code: "nfs.export-failed", Confidence: possible, Side: server,
	Summary: "The server answers calls, but fails or hangs when asked for the export",
	Explanation: "To look an export up, a server checks the client's address and reads the exported directory. " +
		"Either that check is stopped or waits for a name service, or the exported file system fails. On Linux, " +
		"rpc.mountd makes the check, for NFSv4 too.",
	Fix: steps{
		onServer("Check that mountd runs", "systemctl status nfs-mountd"),
		onServer("List the exported directory, and look for storage errors", "dmesg | tail -50"),
	},
	CausedBy: causes{PacketLoss, FlakyConnects, CallsFail, ServerIOError, DataFrozen},
})

var MountdSilent = ExportFailed.Variant("mountd-silent", spec{
	Confidence: likely,
	Summary:    "The server's mount service (mountd) does not answer",
	Explanation: "An NFSv3 client asks mountd for the export, over TCP. Linux's nfsd asks it too, about each export " +
		"and client that it has not seen lately, also for NFSv4. Without it new mounts hang or are refused, and " +
		"existing ones follow.",
	Fix: steps{
		onServer("See whether it runs, and why it ended", "systemctl status nfs-mountd"),
		onServer("Start it afresh", "systemctl restart nfs-mountd"),
		onServer("If it runs, let this client through the firewall to port 111 and to mountd's port", "rpcinfo -p"),
	},
})

var ExportInvalid = declare(spec{
	Code: "nfs.export-invalid", Side: server, Maker: linux,
	Summary:     "The server cannot export a directory",
	Explanation: "exportfs rejected an entry of /etc/exports, so clients cannot mount it.",
	Fix: steps{
		onServer("Correct the entry (tmpfs, FUSE and overlay file systems need fsid=N), and export again",
			"exportfs -ra"),
	},
})

var _ = ExportInvalid.Variant("ganesha", spec{
	Maker: ganesha,
	Explanation: "Ganesha rejected an EXPORT block or could not open its file system, so clients cannot mount it " +
		"over any transport.",
	Fix: steps{do("Read the errors before this one in Ganesha's log, and check the block's Path, Pseudo and FSAL")},
})

var ExportMissing = declare(spec{
	Code: "nfs.export-missing", Side: server,
	Summary: "The server has no such export for this host",
	Explanation: "The transport works. The path is mistyped, was removed or renamed, or is not exported. To NFSv4, " +
		"an export that is meant for other clients looks the same.",
	Fix: steps{
		onServer("Compare {export|the path} with what is exported", "exportfs -v"),
		onClient("NFSv4 paths start at the export that has fsid=0 (the pseudo-root), so leave its path out"),
		onServer("If it is missing, see that the directory exists and is in /etc/exports, and load that",
			"exportfs -rav"),
		onClient("If a mount of it stays stale, unmount it and mount it again", "umount -l {mount}").If(known("mount")),
	},
	CausedBy: causes{ExportDenied},
})

var ExportHasOtherV4Path = ExportMissing.Variant("v4-path", spec{
	Side:    client,
	Summary: "NFSv4 knows the export by another path",
	Explanation: "NFSv4 paths start at the pseudo-root (on Linux, the export that has fsid=0), and NFSv3 paths at " +
		"the server's own root. A mount that names no version falls back to NFSv3 without a word.",
	Fix: steps{
		onClient("With NFSv4, mount {shorter_source|the path below the fsid=0 export}"),
		onServer("To have one path in all versions instead, take fsid=0 out of /etc/exports. That changes it for " +
			"every NFSv4 client"),
	},
})

var ExportMissingInVersion = ExportMissing.Variant("one-version", spec{
	Summary: "One NFS version finds the export, and another does not",
	Explanation: "NFSv3 takes the directory's full path on the server. NFSv4 paths start at the pseudo-root (on " +
		"Linux, the export that has fsid=0), and reach only what lies below it. Some servers also set the versions " +
		"for each export.",
	Fix: steps{
		onClient("Mount with the version that finds it, vers={working_version}"),
		onServer("For the other version, see the export's path and which export has fsid=0", "exportfs -v"),
	},
})
