package condition

import (
	"slices"
)

var CallbackLost = declare(spec{
	Code: "nfs.callback-lost", Severity: warning, Confidence: possible, Side: server, Maker: linux,
	Summary: "The server cannot match a client's answer to its callback",
	Explanation: "An NFSv4.1 callback was answered late or on another connection. Once is harmless; if it " +
		"repeats and that client hangs, it is a bug in the server's kernel.",
	Fix: steps{
		do("Upgrade the server's kernel. Until then do without delegations, from the next start of nfsd",
			"sysctl fs.leases-enable=0"),
	},
})

var ExpectedMount = declare(spec{
	Code: "nfs.expected-mount", Confidence: certain, Symptom: true,
	Summary: "A mount that the site expects is absent",
	Explanation: "Programs that use the path see the bare directory. An automounted path is absent until " +
		"it is used.",
	Fix: steps{
		do("Find out why it does not mount", "nfsrdma-doctor diagnose SERVER:/EXPORT"),
		correctExpectFile,
	},
	CausedBy: causes{NotMounted},
})

var ExpectedOptions = declare(spec{
	Code: "nfs.expected-options", Severity: warning, Confidence: certain, Symptom: true,
	Summary: "A mount's options are not those that the site expects",
	Explanation: "These are the options in effect. The server can lower rsize and wsize, and a mount " +
		"inherits the transport of an earlier one.",
	Fix: steps{
		do("Correct the options in fstab or the automounter's map, and mount again"),
		correctExpectFile,
	},
})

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

var IOError = declare(spec{
	Code: "nfs.io-error", Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "Calls on the mount fail with an error",
	Explanation: "On an NFS mount an I/O error comes from the server's storage, from an RPC-over-RDMA " +
		"error, from a soft mount's timeout, or from a reply that the client could not use. If only large files " +
		"fail, suspect the transport's chunks.",
	Fix: steps{
		onClient("Read the file three ways to tell these apart",
			"nfsrdma-doctor diagnose --file FILE").If(unknown("stored_subject")),
		onServer("Repeat the test without NFS; if it passes, the storage is sound",
			"nfsrdma-doctor verify {stored_subject}").If(known("stored_subject")),
		onBoth("Read the kernel log", "dmesg | tail -50"),
	},
	CausedBy: causes{
		PacketLoss, RPCReconnects, TransportError, CallGivenUp, ClientWrongBytes, ServerWrongBytes,
		NotResponding, StateLost, ExportFailed, StaleHandle, ServerIOError, DataFull, DataCorrupt,
		ChecksumsDiffer,
	},
})

var ErrorInClient = IOError.Variant("in-client", spec{
	Side:        client,
	Explanation: "The error arose inside this client, before the server was asked.",
	Fix: steps{
		onClient("Read the kernel log", "dmesg | tail -50"),
		onClient("Unmount {mount|the mount} and mount it again"),
	},
})

var NFSKernelCrash = declare(spec{
	Code:    "nfs.kernel-crash",
	Summary: "The kernel failed inside its NFS code",
	Explanation: "The stack trace runs through NFS or the RPC layer, and not through RDMA code. That is a " +
		"kernel bug, though memory that the transport damaged earlier can cause it.",
	Fix: withWaysRound(steps{rebootAfterCrash, upgradeKernel},
		onClient("See whether it also happens with proto=tcp"), reportToNFS),
	CausedBy: causes{RPCKernelCrash},
})

var _ = NFSKernelCrash.Variant("warning", kernelWarning(upgradeKernel, reportToNFS))

var MountFailed = declare(spec{
	Code: "nfs.mount-failed", Confidence: possible, Symptom: true,
	Summary:     "The mount failed",
	Explanation: "mount.nfs passes on only the kernel's error number, which does not name the layer.",
	Fix: steps{
		do("Find the layer", "nfsrdma-doctor diagnose {server}:{export|/EXPORT}"),
		do("Read dmesg on both hosts, and try the same mount with proto=tcp"),
	},
	CausedBy: causes{
		RPCRDMAMissing, NameUnresolved, NoAnswer, CallGivenUp, TransportError, VersionOrTransport,
		StaleHandle, ExportFailed, NoMountHelper, NFSKernelCrash,
	},
})

var _ = MountFailed.Variant("bad-option", spec{
	Explanation: "An option is misspelt or unknown to this kernel. With proto=rdma the same error also means that " +
		"the rpcrdma module cannot be loaded.",
	Fix: steps{do("See which", "dmesg | tail; modprobe rpcrdma")},
})

var _ = MountFailed.Variant("no-helper", spec{
	Explanation: NoMountHelper.Explanation,
	Fix:         NoMountHelper.Fix,
})

var _ = MountFailed.Variant("address-family", spec{
	Explanation: "proto=rdma means IPv4, and proto=rdma6 IPv6.",
	Fix:         steps{do("Mount with proto=rdma6 for an IPv6 address, or name the server by its IPv4 address")},
})

var _ = MountFailed.Variant("old-helper", spec{
	Explanation: "nfs-utils passes RDMA options on from release 1.1.2, and some later releases still refuse " +
		"proto=rdma.",
	Fix: steps{do("Write -o rdma,port=20049 in place of proto=rdma, or upgrade nfs-utils")},
})

var _ = MountFailed.Variant("bad-arguments", spec{
	Explanation: "The command's own arguments are at fault, or it was not run as root.",
	Fix:         steps{do("Mount as root, on an existing and unused directory, and name the export as SERVER:/PATH")},
})

var _ = MountFailed.Variant("no-statd", spec{
	Explanation: "NFSv3 locking needs rpc.statd and rpcbind on the client.",
	Fix:         steps{do("Start it, or mount with nolock", "systemctl start rpc-statd")},
})

var NconnectIgnored = declare(spec{
	Code: "nfs.nconnect-ignored", Severity: warning, Side: client,
	Summary: "nconnect was asked for, but the mount has fewer connections",
	Explanation: "Linux 6.1 and older silently ignore nconnect for NFSv4 over RDMA; 6.12 honours it. On " +
		"any kernel the first mount of a server sets the number for those that follow.",
	Fix: steps{
		do("Unmount everything from that server and mount this one first"),
		do("If it still has one connection, use a newer kernel or drop the option"),
	},
})

var NoMountHelper = declare(spec{
	Code: "nfs.no-mount-helper", Severity: warning, Confidence: certain, Side: client,
	Summary: "mount.nfs is not installed",
	Explanation: "mount needs it to look up the server and agree on a version. Without it, it answers \"bad " +
		"option\" or \"wrong fs type\".",
	Fix: steps{
		do("On Debian and Ubuntu", "apt install nfs-common"),
		do("On RHEL and its relatives", "dnf install nfs-utils"),
	},
})

var NotMounted = declare(spec{
	Code: "nfs.not-mounted", Confidence: certain, Side: client, Symptom: true,
	Summary: "A mount that fstab or a systemd unit asks for is not mounted",
	Explanation: "Its mount failed, or it was unmounted. Programs find an empty directory there, and what " +
		"they write goes to the local disk.",
	Fix: steps{
		do("Mount it, and see what that says", "{mount_command|mount -v} {mount}"),
		do("If it is meant to stay unmounted, {retire|give it the option noauto in /etc/fstab}"),
	},
	CausedBy: causes{MountFailed, NoMountHelper},
})

var NotResponding = declare(spec{
	Code: "nfs.not-responding", Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "The server does not answer",
	Explanation: "Calls on the mount go unanswered, which alone names no layer. The server may be down or stuck on " +
		"its storage, its RDMA listener may be gone after a restart, or the path may drop packets, large ones only " +
		"if the MTUs differ.",
	Fix: steps{
		onClient("Test each layer while it lasts", "nfsrdma-doctor diagnose {mount}").If(known("mount")),
		onClient("Test each layer while it lasts", "nfsrdma-doctor diagnose").If(unknown("mount")),
		onServer("Read the kernel log, and check that side", "dmesg | tail -50", "nfsrdma-doctor diagnose"),
	},
	CausedBy: append(causes{
		DriverCrash, PortPKey, IPoIBJoin, MTUMismatch, IPoIBMode, NoAnswer, ServerOtherPort, ListenerFailed,
		RPCReconnects, ConnectionLost, ConnectionStuck, CallsWaiting, TransportError, ServerDefers, VersionUnsupported,
		NFSKernelCrash, ServerIOError,
	}, breaksConnections...),
})

var MountStuck = NotResponding.Variant("mount-stuck", spec{
	Side:    client,
	Summary: "The mount hangs, though the server answers",
	Explanation: "The server answers on a new connection, so the mount's own connection or state is stuck. A kernel " +
		"bug after a reconnect does this, and so does one bad member of a bond.",
	Fix: steps{
		onClient("Read the kernel log", "dmesg | tail -50"),
		onClient("Stop what uses the mount, unmount it and mount it again", "umount -f {mount}"),
	},
})

var MountStalled = NotResponding.Variant("brief-stall", spec{
	Severity:    warning,
	Summary:     "The mount stalled, and recovered by itself",
	Explanation: "A reconnect, lost packets or a busy server can do this.",
	Fix:         steps{onClient("Catch it when it happens again", "nfsrdma-doctor watch {mount|}")},
})

var ReadOnly = declare(spec{
	Code: "nfs.read-only", Severity: warning, Confidence: possible, Side: server,
	Summary: "The file system takes no writes",
	Explanation: "The mount or the export is read-only, or the server's file system turned so after an " +
		"error. Over RDMA the client has another address, which may match another line of the exports.",
	Fix:      steps{onServer("Look for rw on the entry for the client's RDMA address", "exportfs -v; dmesg | tail")},
	CausedBy: causes{ServerIOError},
})

var NFSRoutine = declare(spec{
	Code: "nfs.routine", Severity: note,
	Summary:     "A routine message or result about NFS",
	Explanation: "This is a note, and no fault.",
})

var ServerClients = declare(spec{
	Code: "nfs.server-clients", Severity: note, Side: server,
	Summary: "Clients have stopped renewing their lease, or cannot be called back",
	Explanation: "Such a client is switched off or cut off. If it should be working, run nfsrdma-doctor " +
		"diagnose on it.",
})

var ServerDefers = declare(spec{
	Code: "nfs.server-defers", Severity: warning, Side: server,
	Summary: "The server answers, but keeps asking the client to try again later",
	Explanation: "After a restart a server opens no file during its grace period, usually 90 seconds. It also puts " +
		"calls off while it recalls a file from another client or from tape, and when its storage or its check of " +
		"the client is slow. Programs wait meanwhile.",
	Fix: steps{
		do("Wait two minutes and try again"),
		onServer("If it lasts, see whether nfsd keeps restarting or is stuck", "dmesg | grep -i nfsd",
			"nfsrdma-doctor diagnose"),
	},
})

var ServerHangs = declare(spec{
	Code: "nfs.server-hangs", Confidence: possible, Side: server, Maker: linux,
	Summary: "An nfsd thread is stuck",
	Explanation: "The thread waits inside the NFS server itself, and not in its transport or a file " +
		"system. That is mostly a kernel bug in the handling of NFSv4 sessions, callbacks or delegations.",
	Fix: steps{
		do("Upgrade the server's kernel. Only a reboot frees the thread"),
		do("Until then do without delegations, from the next start of nfsd", "sysctl fs.leases-enable=0"),
	},
	CausedBy: causes{RPCKernelCrash, DataFrozen},
})

var ServiceName = declare(spec{
	Code: "nfs.service-name", Side: server, Maker: linux,
	Summary: "The server cannot look up the service name \"nfs\"",
	Explanation: "/etc/services is missing or lacks the entry, so nfsd opens no socket at all. What it " +
		"says about RDMA after that is a consequence.",
	Fix: steps{
		do("Install the package with /etc/services (netbase or setup), or set port=2049 under [nfsd] in " +
			"/etc/nfs.conf"),
	},
})

var SessionLeft = declare(spec{
	Code: "nfs.session-left", Severity: note, Side: server,
	Summary: "The probe could not remove its NFSv4.1 session from the server",
	Explanation: "The session holds no file and no lock. The server drops it when its lease runs out, " +
		"usually after 90 seconds.",
})

var SharesRDMA = declare(spec{
	Code: "nfs.shares-rdma", Severity: note, Side: client,
	Summary: "A mount that asked for TCP runs over the RDMA connection of another",
	Explanation: sharedConnection +
		"A comparison of the two says nothing about RDMA; use vers=3 for TCP.",
})

var SharesTCP = declare(spec{
	Code: "nfs.shares-tcp", Severity: warning, Side: client,
	Summary:     "The mount runs over the TCP connection of an earlier mount",
	Explanation: sharedConnection + "So a mount with proto=rdma succeeds and no byte of it crosses RDMA.",
	Fix: slices.Concat(
		remountOverRDMA("Mount over RDMA, before anything else mounts that server"),
		steps{do("To keep a TCP mount beside it, give that one vers=3 or another minor version")},
	),
})

const sharedConnection = "All NFSv4 mounts of a server that have the same minor version share one connection, " +
	"whatever address, export and transport each names. The first mount decides, silently. "

var SlowOptions = declare(spec{
	Code: "nfs.slow-options", Severity: note, Confidence: certain, Side: client,
	Summary:     "Mount options take away much of what RDMA gains",
	Explanation: "They may be deliberate. If the mount is slower than expected, try it without them.",
})

var SmallRsize = declare(spec{
	Code: "nfs.small-rsize", Severity: warning, Confidence: certain, Side: client,
	Summary: "rsize or wsize is so small that the mount is slow",
	Explanation: "Each READ and WRITE costs a round trip and carries no more than rsize or wsize. Below " +
		"about 4 KiB the data is copied inside the message, and RDMA's direct placement is not used at all.",
	Fix: slices.Concat(
		remountOverRDMA("Mount again without {small_sizes|rsize= and wsize=}, in /etc/fstab and /etc/nfsmount.conf "+
			"too"),
		steps{
			onServer("If the sizes stay small, see the limit there", "cat /proc/fs/nfsd/max_block_size"),
		},
	),
})

var SoftMount = declare(spec{
	Code: "nfs.soft-mount", Severity: note, Confidence: certain, Side: client,
	Summary: "The mount is soft, so a passing outage can lose writes",
	Explanation: "A soft mount gives up on a call and returns an error, which programs often miss when it " +
		"is a write's. Over RDMA each timeout also drops the connection, and making a new one takes 5 seconds or " +
		"more.",
	Fix: steps{do("Mount with hard, or at least with timeo=600")},
})

var StaleHandle = declare(spec{
	Code: "nfs.stale-handle", Confidence: certain, Side: server,
	Summary: "The server no longer knows the directory that is mounted",
	Explanation: "The export was withdrawn, its directory was removed or replaced, or its file system came back with " +
		"another fsid. If only one file is stale, another client removed it, which is ordinary. The path to the " +
		"server works, since the server says so itself.",
	Fix: steps{
		onServer("See that the directory exists and is exported to this client", "exportfs -v"),
		onClient("Then unmount it, and mount it again", "umount -l {mount}"),
	},
	CausedBy: causes{ExportMissing},
})

var StaleFile = StaleHandle.Variant("one-file", spec{
	Severity: warning,
	Summary:  "The server no longer knows a file that was open",
	Explanation: "The mount itself is sound. The file, or a directory above it, was removed or replaced on the " +
		"server or from another client.",
	Fix: steps{do("Try again when nothing else changes the file")},
})

var StateLost = declare(spec{
	Code: "nfs.state-lost", Severity: warning,
	Summary: "The client lost its NFSv4 state on the server",
	Explanation: "The lease ran out during an outage, or the server restarted. Locks may be gone, and " +
		"programs that held them get I/O errors.",
	Fix:      steps{do("Find the outage or the restart before it, and restart programs that held locks")},
	CausedBy: causes{NotResponding},
})

var _ = StateLost.Variant("same-identity", spec{
	Explanation: "Two clients with one host name take each other's lease away.",
	Fix:         steps{do("Give each client its own host name, or its own nfs.nfs4_unique_id")},
})

var StuckWorker = declare(spec{
	Code: "nfs.stuck-worker", Confidence: certain, Side: eitherSide, Symptom: true,
	Summary: "A worker of this program still waits on the mount",
	Explanation: "The worker was killed, but the kernel holds it until the server answers. It does no harm " +
		"and ends by itself when the mount recovers. Until then no run puts more I/O on that mount.",
	Fix:      steps{do("Repair the path to the server; the other findings say where it is broken")},
	CausedBy: causes{NotResponding},
})

var TCPMount = declare(spec{
	Code: "nfs.tcp-mount", Severity: warning, Confidence: certain, Side: client,
	Summary:     "The mount runs over TCP, not RDMA",
	Explanation: "A mount uses TCP, even on an RDMA network, unless it is made with proto=rdma.",
	Fix:         remountOverRDMA("Mount it again over RDMA; in /etc/fstab, change only the transport and the port"),
	CausedBy: causes{
		NoDevice, NoDriver, AdapterUnsupported, RPCRDMAMissing, RPCRDMAStub, MixedStacks, PortDown, NoGID,
		RouteNotRDMA, SoftRoCEMisplaced,
	},
})

var WouldUseTCP = TCPMount.Variant("not-yet-mounted", spec{
	Summary: "The mount would run over TCP, not RDMA",
	Fix:     steps{do("Give it proto=rdma,port={rdma_port|20049} in place of any other transport and port")},
})

// remountOverRDMA mounts afresh, since "mount -o remount" can change neither the transport nor the sizes.
func remountOverRDMA(text string) steps {
	return steps{
		do("Decide first: RDMA would end the encryption of {mount}, since xprtsec={xprtsec} works over TCP only. If " +
			"the data must stay encrypted, keep TCP, or use sec=krb5p").If(known("xprtsec")),
		do("Add nosuid, nodev and noexec below if the mount has them, which this input does not show",
			"findmnt {mount}").If(known("flags_hidden")),
		do("Unmount {holders|what holds} the TCP connection", "umount {other_mounts}").If(known("other_mounts")),
		do(text, "umount {mount} && mount -t nfs -o {options} {source} {mount}").If(known("options")),
		do(text + ". Unmount every other mount of the server first").If(unknown("options")),
	}
}

var TLSOverRDMA = declare(spec{
	Code: "nfs.tls-over-rdma", Side: client,
	Summary: "The mount asks for TLS, but RDMA traffic is not encrypted",
	Explanation: "Linux has RPC with TLS over TCP only. Some kernels refuse xprtsec= together with proto=rdma. " +
		"Others accept it and show it among the options, yet the data crosses the network as clear text.",
	Fix: steps{
		do("For TLS, replace proto=rdma and port= with proto=tcp, and keep the other options"),
		do("To encrypt over RDMA, use sec=krb5p, or IPsec or MACsec in the adapter"),
	},
})

var _ = ExportDenied.Variant("no-gssd", spec{
	Explanation: "sec=krb5 needs rpc.gssd and a keytab on the client. Old kernels also try it for every NFSv4 " +
		"mount, which then only starts slowly.",
	Fix: steps{onClient("Start it, or mount with sec=sys", "systemctl start rpc-gssd")},
})

var VersionOrTransport = declare(spec{
	Code: "nfs.version-or-transport", Confidence: possible,
	Summary: "The NFS version or the transport is not offered",
	Explanation: "The server has this NFS version switched off, or one of the ends has no RDMA transport " +
		"or listener. mount.nfs gives one message for all of them.",
	Fix: steps{
		onServer("Look for the version and for 'rdma 20049'", "cat /proc/fs/nfsd/versions /proc/fs/nfsd/portlist"),
		onClient("Load the module, and mount with port=20049 and another vers=", "modprobe rpcrdma"),
	},
	CausedBy: causes{NoListener, VersionUnsupported},
})

var VersionOverTCPOnly = VersionUnsupported.Variant("tcp-only", spec{
	Summary: "The server offers the NFS version over TCP, but not over RDMA",
	Explanation: "The transport works. Some servers, such as NFS-Ganesha, choose the versions for RDMA separately. " +
		"mount says \"Protocol not supported\".",
	Fix: steps{
		onClient("Mount with the version that works over RDMA, vers={working_version}").If(known("working_version")),
		onServer("To offer the other over RDMA, switch it on in the server's RDMA settings"),
	},
})

var VersionUnsupported = declare(spec{
	Code: "nfs.version-unsupported", Confidence: certain, Side: server,
	Summary: "The server does not offer the NFS version",
	Explanation: "The transport works. The version is switched off on the server, or the port belongs to another " +
		"service. mount says \"Protocol not supported\".",
	Fix: steps{
		onClient("Mount with the version that works, vers={working_version}").If(known("working_version")),
		onServer("See which versions are on, and mount with one of them (vers=)",
			"cat /proc/fs/nfsd/versions").If(unknown("working_version")),
		onServer("To offer the other, switch it on under [nfsd] in /etc/nfs.conf, and restart nfs-server"),
	},
})
