package condition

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
