package condition

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

var AcceptFailed = declare(spec{
	Code: "rpc.accept-failed", Side: server, Maker: linux,
	Summary: "The server could not accept an RDMA connection",
	Explanation: "A connection request arrived, but the server could not set up its queues: it asks the " +
		"adapter for more than it has, or memory is short. The client sees a reject with reason 28.",
	Fix: steps{
		onServer("Look for the adapter's errors", "dmesg -T"),
		onServer("For ENOMEM (-12) or EINVAL (-22), ask for shorter queues; new connections get them",
			"sysctl sunrpc.svc_rdma.max_requests=32"),
		onServer("Update the kernel and the adapter's firmware"),
	},
	CausedBy: causes{AdapterUnresponsive, OutOfMemory},
})

var CallGivenUp = declare(spec{
	Code: "rpc.call-given-up", Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "The client gave up on a call to the server",
	Explanation: "The client gave up on it: a soft mount or a mount attempt timed out, no connection could " +
		"be made, or the reply was unusable. Old kernels report every failure to connect as an I/O error.",
	Fix: steps{
		onServer("Look for the line \"rdma {rdma_port|20049}\"", "cat /proc/fs/nfsd/portlist"),
		onClient("If the mount fails, load the transport and mount with port={rdma_port|20049}",
			"modprobe rpcrdma || modprobe xprtrdma"),
		onClient("Find the layer at fault", "nfsrdma-doctor diagnose --trace"),
	},
	CausedBy: causes{RPCReconnects, SetupFailed, CallsFail, VersionUnsupported},
})

var CallsFail = declare(spec{
	Code: "rpc.calls-fail", Severity: warning, Confidence: possible, Side: server,
	Summary: "The calls that reach the export over TCP fail over RDMA",
	Explanation: "Empty calls cross RDMA, and the export is sound. Either the server's RDMA transport mishandles " +
		"real calls, or the path failed for a moment.",
	Fix: steps{
		do("Run this again, to see whether it lasts"),
		onServer("Look for errors of svcrdma and nfsd", "dmesg | tail -50"),
	},
	CausedBy: causes{PacketLoss, FlakyConnects, TransferFailed},
})

var CallsWaiting = declare(spec{
	Code: "rpc.calls-waiting", Severity: warning, Side: eitherSide, Symptom: true,
	Summary: "The kernel's calls wait for a connection or an answer",
	Explanation: "Programs that use the mount hang meanwhile. The server may be slow or blocked on its storage, or " +
		"packets are being lost.",
	Fix: steps{
		onClient("Find the layer, without --passive", "nfsrdma-doctor diagnose {mount|}"),
		onServer("If that names none, look there", "nfsrdma-doctor diagnose"),
	},
	CausedBy: causes{PacketLoss, RPCReconnects, ConnectionStuck, SetupFailed, ServerIOError},
})

var ClientReadError = declare(spec{
	Code: "rpc.client-read-error", Side: client,
	Summary: "Reads fail inside this client's kernel, while the server delivers the same bytes well",
	Explanation: "The server answered these reads well, so the fabric, the server and its disk are sound. The error " +
		"arises in the client's NFS or RPC-over-RDMA code.",
	Fix: updateClient,
})

var ReadErrorInEitherKernel = ClientReadError.Variant("either-kernel", spec{
	Side:        eitherSide,
	Explanation: eitherKernel,
})

const eitherKernel = "The same range reads well over TCP, so the server's disk is sound. The fault is in the " +
	"RPC-over-RDMA code of the client or of the server. If another client fails too, it is the server's."

var (
	updateClient = steps{
		do("Confirm it from a client with another kernel, where this should pass",
			"nfsrdma-doctor verify {subject|FILE}"),
		onClient("Update the kernel ({kernel|see uname -r}), and any vendor RDMA modules"),
		useTCPMeanwhile,
	}
	// Every mount has to go, because a new NFSv4 mount would share the connection of any that is left.
	useTCPMeanwhile = onClient("Until then unmount every mount of this server, and mount again with proto=tcp in " +
		"place of proto=rdma and port=, keeping the other options").If(unknown("over_tcp"))
)

// LargeReadsForgotten is a bug of Linux 3.7 to 3.14.
var LargeReadsForgotten = ClientReadError.Variant("large-reads-forgotten", spec{
	Explanation: "The trace is that of a kernel up to 3.15, and from 3.7 to 3.14 the client forgets data that " +
		"arrives in a Write chunk. Files of a few hundred bytes need no chunk, and so can be read. NFSv3 is no " +
		"way round it.",
	Fix: steps{
		do(`Upgrade the client to Linux 3.15 or later, which has "SUNRPC: Fix large reads on NFS/RDMA". ` +
			"Until then mount with proto=tcp"),
		onClient(`To confirm it, read the file again and look for "server cheating in read reply" with "recvd 0"`,
			"rpcdebug -m nfs -s xdr"),
	},
})

var ClientWrongBytes = declare(spec{
	Code: "rpc.client-wrong-bytes", Side: client,
	Summary: "This client's kernel returns wrong bytes, while the server delivers the right ones",
	Explanation: "The file is sound on the server. The bytes go wrong in the client's NFS or RPC-over-RDMA code, or " +
		"in its memory, and no error tells programs so.",
	Fix: append(steps{do("Do not trust what this client has read from the mount")}, updateClient...),
})

var WrongBytesInEitherKernel = ClientWrongBytes.Variant("either-kernel", spec{
	Side:        eitherSide,
	Explanation: eitherKernel,
})

var WrongBytesAtTimes = ClientWrongBytes.Variant("intermittent", spec{
	Side: eitherSide, Confidence: possible,
	Explanation: "The file is sound on the server, so the bytes went wrong on their way, and no error told so. A " +
		"race in either kernel's RDMA code, bad memory or a faulty adapter can do this.",
	Fix: steps{
		do("Repeat this on another client; if it happens there too, the fault is the server's",
			"nfsrdma-doctor verify {subject|FILE}"),
		onBoth("Look for memory, PCIe and IOMMU errors", "dmesg --level=err,warn"),
		useTCPMeanwhile,
	},
})

var RPCCompletionError = declare(spec{
	Code:    "rpc.completion-error",
	Summary: "The adapter failed a transfer of the NFS connection",
	Explanation: "The adapter refused or could not finish a transfer for NFS, and the connection ended. " +
		"The \"flushed\" errors after it are only effects.",
	Fix: steps{
		onBoth("Look for the adapter's errors and for IOMMU faults", "dmesg -T"),
		onBoth("Update the kernel and the adapter's firmware. Until then mount with proto=tcp"),
	},
	CausedBy: causes{FirmwareFailure, KnownBug},
})

var ConnectionLost = declare(spec{
	Code: "rpc.connection-lost", Severity: warning, Symptom: true,
	Summary:     "The RDMA connection broke",
	Explanation: "The connection ended in an error, and the client makes a new one. The cause is elsewhere.",
	Fix: steps{
		onBoth("Look for the first error before it in the kernel's log"),
		onClient("Test the path", "nfsrdma-doctor diagnose"),
	},
	CausedBy: append(causes{NoListener}, breaksConnections...),
})

var CreditOverrun = declare(spec{
	Code:    "rpc.credit-overrun",
	Summary: "The peer had no receive buffer posted",
	Explanation: "One end sent more messages than the other had granted credits for (status 13). That is a " +
		"bug in a transport, not a network fault.",
	Fix:      steps{do("Upgrade the kernel on both ends")},
	CausedBy: causes{KnownBug},
})

var IdleClose = declare(spec{
	Code: "rpc.idle-close", Severity: note,
	Summary: "The RDMA connection closed in an orderly way",
	Explanation: "The client closes a connection that has been idle for five minutes, and at unmount, and " +
		"connects again when it is needed. That is harmless. It is a fault only if it repeats within seconds " +
		"while there is I/O.",
})

var RPCKernelCrash = declare(spec{
	Code:    "rpc.kernel-crash",
	Summary: "The kernel failed inside the RPC-over-RDMA transport",
	Explanation: "The stack trace runs through the transport, so this is a kernel bug and no matter of " +
		"configuration.",
	Fix:      withWaysRound(steps{findFirstLines, rebootAfterCrash, upgradeKernel}, avoidRDMA, reportToNFS),
	CausedBy: causes{KnownBug},
})

var _ = RPCKernelCrash.Variant("warning", kernelWarning(upgradeKernel, reportToNFS))

var KernelLeak = declare(spec{
	Code: "rpc.kernel-leak", Severity: warning,
	Summary:     "The kernel's NFS or RPC code leaks memory",
	Explanation: leakExplanation,
	Fix:         steps{watchSlabs, upgradeKernel, reportToNFS},
})

var KnownBug = declare(spec{
	Code:    "rpc.known-bug",
	Summary: "This kernel has a known bug with this symptom",
	Explanation: "The symptom and the kernel's version fit a bug that has been fixed. Vendors backport " +
		"fixes without changing the version, so look for the commit's title in the kernel package's changelog.",
	Fix:      withWaysRound(steps{do("Upgrade to a kernel with the fix, or ask its vendor for a backport")}, avoidRDMA),
	CausedBy: causes{ClientReadError},
})

var ListenerFailed = declare(spec{
	Code: "rpc.listener-failed", Side: server, Maker: linux,
	Summary:     "The server could not set up its RDMA listener",
	Explanation: "nfsd goes on serving TCP, with at most one line in the journal, and RDMA mounts are refused.",
	Fix: slices.Concat(
		keepListener,
		steps{addListener, onServer("Check for a line that starts with rdma", "cat /proc/fs/nfsd/portlist")},
	),
	CausedBy: causes{NoDevice, AdapterUnsupported, RPCRDMAMissing},
})

var MarshalFailures = declare(spec{
	Code: "rpc.marshal-failures", Severity: warning, Side: client,
	Summary: "The client often fails to prepare its RDMA calls",
	Explanation: "failed_marshal_count rises when a call finds no free memory region or send buffer, or loses its " +
		"connection while it is prepared. The call is tried again, so a few are harmless; many cost time.",
	Fix: steps{
		traceWhileInUse,
		do("Look for DMA mapping and memory errors", "dmesg | nfsrdma-doctor analyze -"),
	},
	CausedBy: causes{RPCReconnects},
})

var traceWhileInUse = onClient("Trace it while the mount is in use", "nfsrdma-doctor diagnose --trace {mount|}")

var MemoryRegistration = declare(spec{
	Code:    "rpc.memory-registration",
	Summary: "The transport used memory that is not properly registered",
	Explanation: "An RDMA operation hit an access error: its memory region was not registered, had been " +
		"invalidated already, or is not mapped for DMA. The connection drops and is made again. That is a bug in " +
		"the transport or the driver, or an IOMMU at work; one such error also follows a call that a signal " +
		"interrupted.",
	Fix: steps{
		do("Upgrade the client's kernel, then the server's, and the adapter's firmware"),
		do("Look for IOMMU faults at the same time", "dmesg | grep -E 'DMAR|AMD-Vi'"),
	},
	CausedBy: causes{FirmwareFailure, KnownBug},
})

// startNFSD allows for a unit that counts as started though its threads were stopped, which "start" leaves alone.
const startNFSD = "pgrep -x nfsd || systemctl restart nfs-server"

var NFSDDown = declare(spec{
	Code: "rpc.nfsd-down", Side: server,
	Summary: "The server is up, but its NFS service is not running",
	Explanation: "The network works, but the NFS service is stopped, so nothing listens over RDMA or TCP. Hard " +
		"mounts hang until it is back.",
	Fix: steps{
		onServer("See why nfsd stopped, and start it", "journalctl -u nfs-server -b | tail", startNFSD),
		onServer("Then check that it listens for RDMA too", "cat /proc/fs/nfsd/portlist"),
	},
	CausedBy: causes{ServerStartFailed, ServerMoved},
})

var NoListener = declare(spec{
	Code: "rpc.no-listener", Side: server,
	Summary: "The NFS server has no RDMA listener on the mount's port",
	Explanation: "The fabric works, but nothing listens for RDMA on that port, so mount retries for two minutes and " +
		"then says \"Connection refused\". Most servers listen for RDMA only when told to, and Linux's must be told at " +
		"each start.",
	Fix: slices.Concat(
		steps{
			onClient("Port {rdma_port} is unusual for NFS over RDMA. Try the mount option " +
				"port=20049").If(hasUnusualPort),
			onServer("Look for a line that starts with rdma, and mount with port= set to its number",
				"cat /proc/fs/nfsd/portlist"),
			onServer("If that list is empty, start nfsd", startNFSD).If(unknown("nfsd_runs")),
			addListener,
		},
		keepListener,
		steps{
			do("If it does listen, see that the server's adapter is set to iWARP too, and that no firewall rejects " +
				"TCP port {rdma_port|20049}").If(isIWARP),
		},
	),
	CausedBy: causes{ServerAddressNotRDMA, NFSDDown, ListenerFailed, ServerOtherPort, AcceptFailed},
})

func hasUnusualPort(s diagnosis.Scene) bool {
	return s.Has("rdma_port") && s.Names.Get("rdma_port") != "20049"
}

var addListener = onServer("Add the missing listener", "modprobe rpcrdma",
	"echo 'rdma {rdma_port|20049}' > /proc/fs/nfsd/portlist")

// keepListener gives the form that the server's nfs-utils understands, where its version is known.
var keepListener = steps{
	onServer("End the file with a newline", "echo >> {unterminated_file}").If(known("unterminated_file")),
	onServer("Keep the listener across restarts, under [nfsd] in {conf_file|/etc/nfs.conf}",
		"{nfsconf|nfsconf} --set nfsd rdma y && {nfsconf|nfsconf} --set nfsd rdma-port {rdma_port|20049}").
		If(unknown("old_utils")),
	onServer("Keep the listener across restarts: write rdma={rdma_port} under [nfsd] in /etc/nfs.conf").
		If(known("old_utils")).If(unknown("no_nfs_conf")),
	onServer("Keep the listener across restarts: give rpc.nfsd the option --rdma={rdma_port} in the distribution's " +
		"NFS settings").If(known("no_nfs_conf")),
}

var NoReply = declare(spec{
	Code: "rpc.no-reply", Side: server,
	Summary: "The server accepts connections but answers no call",
	Explanation: "Even the simplest call needs a free thread of the server. All are stuck, most often on its storage " +
		"or in a reply that cannot be delivered, or they are far too few for the load. If TCP is answered, the RDMA " +
		"transport is stuck or another program has its port.",
	Fix: steps{
		onServer("See where the nfsd threads wait", "ps -C nfsd -o pid,stat,wchan:32"),
		onServer("Look for storage errors and hung tasks", "dmesg | tail -50"),
		onServer("If the threads are only busy, raise threads= under [nfsd] in /etc/nfs.conf"),
	},
	CausedBy: causes{TransportHangs, ServerHangs},
})

var NoReplyOverRDMA = NoReply.Variant("rdma-only", spec{
	Confidence: possible,
	Summary:    "The server accepts RDMA connections but answers no call on them",
	Explanation: "Another program may listen on that port, the server's RDMA transport may be stuck, " +
		"or the path drops what the server sends on a connection.",
	Fix: steps{
		onServer("Check that the listener belongs to [rpcrdma]", "rdma resource show cm_id"),
		onServer("Look for errors of svcrdma and the adapter", "dmesg | tail -50"),
	},
})

var OutOfMemory = declare(spec{
	Code:    "rpc.out-of-memory",
	Summary: "The transport could not allocate memory",
	Explanation: "A connection needs large contiguous buffers, and memory was short or fragmented. The " +
		"connection or the call fails and is tried again.",
	Fix: steps{
		do("Upgrade the kernel, which needs smaller pieces, or raise the memory that is kept free",
			"sysctl vm.min_free_kbytes"),
	},
})

var PingsLost = declare(spec{
	Code: "rpc.pings-lost", Severity: warning, Side: eitherSide, Symptom: true,
	Summary: "Calls of ping or watch went unanswered",
	Explanation: "RDMA repeats lost packets by itself, so each unanswered call is an outage, which stalls " +
		"a mount as well.",
	Fix:      steps{do("Look at the kernel logs of both hosts for that moment", "dmesg -T | tail -50")},
	CausedBy: causes{RPCReconnects},
})

var RPCPostFailed = declare(spec{
	Code:    "rpc.post-failed",
	Summary: "NFS could not hand a request to the adapter",
	Explanation: "The driver refused the request, and the connection was closed. ENOMEM (-12) means that the " +
		"send queue is full; EINVAL (-22) that the adapter takes no such request; ENOTCONN (-107) that the " +
		"connection had already failed.",
	Fix: steps{
		do("Look for an earlier error, which would be the cause", "dmesg -T"),
		do("Update this host's kernel and the adapter's driver; old ones misjudge the adapter's limits"),
		onClient("Until then mount with a smaller rsize and wsize, or with fewer calls in flight",
			"sysctl sunrpc.rdma_slot_table_entries=16"),
	},
	CausedBy: causes{DMAMapping, RetryExceeded, ProtocolError},
})

var ProtocolError = declare(spec{
	Code:    "rpc.protocol-error",
	Summary: "One end could not use the other's RPC-over-RDMA message",
	Explanation: "A header was malformed, the server takes fewer segments than the client offers, or a reply did not " +
		"fit the space that was offered. The call fails with an I/O error (EIO). The fabric delivered the message, " +
		"so this is a bug in one end's transport.",
	Fix: steps{
		onBoth("Upgrade the kernel or the server's software, the older end first"),
		onClient("Until then mount again with rsize=65536,wsize=65536, another NFS version or sec=sys, or with " +
			"proto=tcp in place of proto=rdma and port="),
		traceWhileInUse,
	},
	CausedBy: causes{KnownBug},
})

var RPCReconnects = declare(spec{
	Code: "rpc.reconnects", Side: eitherSide, Symptom: true,
	Summary: "The mount's RDMA connection keeps being lost and made again",
	Explanation: "An idle connection is closed after five minutes, which cannot account for this. Each reconnect " +
		"stalls all I/O for seconds. The usual causes are packet loss, an MTU that the path cannot carry, a link " +
		"that flaps, and a server that restarts.",
	Fix: steps{
		onClient("Test the path with messages of every size", "nfsrdma-doctor diagnose {mount|}"),
		onClient("If that passes, wait for the next disconnect", "nfsrdma-doctor watch {mount|}"),
		onServer("Or trace while the client works", "nfsrdma-doctor diagnose --trace"),
	},
	CausedBy: append(causes{MTUMismatch, ConnectFailed, NoListener, NoReply, ExportMissing}, breaksConnections...),
})

var RegionRecovery = declare(spec{
	Code: "rpc.region-recovery", Severity: warning, Side: client,
	Summary: "The client had to recover or abandon RDMA memory regions",
	Explanation: "Kernels up to 5.4 count a memory region whose registration or invalidation failed. Every " +
		"disconnect and every interrupted call leaves a few.",
	Fix: steps{
		do("Look for failed completions", "dmesg | nfsrdma-doctor analyze -"),
		do("Update the kernel and the adapter's firmware"),
	},
	CausedBy: causes{RPCReconnects},
})

var ReplyTooLarge = declare(spec{
	Code:    "rpc.reply-too-large",
	Summary: "A message was larger than the receive buffer",
	Explanation: "The peer sent inline more than the receiver had posted, and the connection drops each " +
		"time that message is sent again. Old Linux servers do so with large NFSv4 replies, such as ACLs or " +
		"attributes from ZFS; inline sizes that differ between the ends do too.",
	Fix: steps{
		do("Upgrade the kernel on the server, then on the client. Until then try vers=3"),
		do("Compare the client's and the server's sizes",
			"sysctl sunrpc.rdma_max_inline_read sunrpc.rdma_max_inline_write sunrpc.svc_rdma.max_req_size"),
	},
})

var RPCRoutine = declare(spec{
	Code: "rpc.routine", Severity: note,
	Summary:     "A routine message or result about the RPC transport",
	Explanation: "This is a note, and no fault.",
})

var ServerFewThreads = declare(spec{
	Code: "rpc.server-few-threads", Severity: note, Side: server, Maker: linux,
	Summary: "The server has too few threads for its clients",
	Explanation: "Each thread serves one call at a time, and one RDMA client alone may have 64 or more under way. " +
		"Their number also limits the connections: past that, nfsd closes the oldest.",
	Fix: steps{
		onServer("If it is slow or drops connections, raise threads= under [nfsd] in /etc/nfs.conf, and restart " +
			"nfs-server"),
	},
})

var ServerNotPersistent = declare(spec{
	Code: "rpc.server-not-persistent", Severity: warning, Side: server, Maker: linux,
	Summary: "The RDMA listener will not survive a restart",
	Explanation: "A listener that was added by hand, or once at boot, goes when nfsd stops. After the next " +
		"restart or reboot, every RDMA mount hangs.",
	Fix: keepListener,
})

var ServerOtherPort = declare(spec{
	Code: "rpc.server-other-port", Severity: warning, Confidence: certain, Side: server,
	Summary: "The server's RDMA listener is not on the port that clients use",
	Explanation: "A client cannot discover the port of an RDMA listener. It tries 20049, or what port= says. Port " +
		"2049 is the one for TCP.",
	Fix: slices.Concat(
		steps{
			onServer("See the listener's port", "cat /proc/fs/nfsd/portlist").If(unknown("listener_port")),
			onClient("Mount with port={listener_port|20049}"),
			onServer("Or add a listener on the clients' port",
				"echo 'rdma {rdma_port}' > /proc/fs/nfsd/portlist").If(known("listener_port")),
		},
		onlyIfKnown("listener_port", keepListener),
	),
})

func onlyIfKnown(name string, all steps) steps {
	limited := make(steps, len(all))
	for i, step := range all {
		limited[i] = step.If(known(name))
	}
	return limited
}

var ServerQueues = declare(spec{
	Code: "rpc.server-queues", Severity: warning, Side: server, Maker: linux,
	Summary: "The server's RDMA queues hold its clients back",
	Explanation: "svc_rdma.max_requests limits the calls that a connection may have under way, and sizes " +
		"its send queue. rdma_stat_sq_starve counts each time that a thread had to wait for room in that queue.",
	Fix: steps{do("Raise it; new connections then get more", "sysctl -w sunrpc.svc_rdma.max_requests=128")},
})

var ServerStartFailed = declare(spec{
	Code: "rpc.server-start-failed", Side: server, Maker: linux,
	Summary: "The NFS server did not start",
	Explanation: "rpc.nfsd could open no socket or start no thread, so the server offers neither TCP nor " +
		"RDMA.",
	Fix: steps{
		do("Read its first error", "journalctl -b -u nfs-server"),
		do("Check that rpcbind runs (for NFSv3), that /proc/fs/nfsd is mounted, and that no other NFS server " +
			"holds port 2049"),
	},
	CausedBy: causes{ServiceName},
})

var ServerWrongBytes = declare(spec{
	Code: "rpc.server-wrong-bytes", Side: server,
	Summary: "The server delivers a range well over TCP, and wrongly over RDMA",
	Explanation: "Two NFS clients that share no code, the kernel's and this program's, both go wrong over RDMA only. " +
		"That leaves the server's RPC-over-RDMA code, or less often an adapter that damages data.",
	Fix: steps{
		onServer("Update the kernel, and any vendor RDMA modules"),
		onServer("To rule the adapters out, start a test", "nfsrdma-doctor traffic serve"),
		onClient("Run it", "nfsrdma-doctor traffic run {server}"),
		useTCPMeanwhile,
	},
})

var SetupFailed = declare(spec{
	Code:    "rpc.setup-failed",
	Summary: "The client could not set up its RDMA connection",
	Explanation: "The client could not create the queues for the connection. It asks the adapter for more " +
		"than it has, or memory is short.",
	Fix: steps{
		do("Ask for fewer slots, and mount again", "sysctl sunrpc.rdma_slot_table_entries=32"),
		do("Upgrade the kernel and the adapter's firmware"),
	},
	CausedBy: causes{OutOfMemory},
})

var StrayReplies = declare(spec{
	Code: "rpc.stray-replies", Severity: warning, Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "Replies arrive for calls that no longer wait",
	Explanation: "bad_xids rises when a reply matches no call: the call timed out or was interrupted " +
		"first, or the server answered twice.",
	Fix:      steps{traceWhileInUse},
	CausedBy: causes{PacketLoss, RPCReconnects},
})

var TransportError = declare(spec{
	Code: "rpc.transport-error", Severity: warning, Confidence: possible,
	Summary: "The RPC-over-RDMA transport logged an error",
	Explanation: "This program does not know the message. It comes from the transport, and usually goes with a " +
		"dropped connection.",
	Fix:      steps{do("Read the lines before it on both hosts, and upgrade the kernel if it is old")},
	CausedBy: causes{ConnectFailed, RPCPostFailed, CreditOverrun, NoListener, SetupFailed, TransportHangs},
})

var _ = TransportError.Variant("ganesha", spec{
	Maker: ganesha,
	Fix: steps{
		do("Read Ganesha's log before it, check its limit on locked memory (LimitMEMLOCK), and upgrade Ganesha and " +
			"libntirpc"),
	},
})

var TransportHangs = declare(spec{
	Code:    "rpc.transport-hangs",
	Summary: "A kernel thread is stuck inside the RPC-over-RDMA transport",
	Explanation: "The transport waits for completions that never come: the adapter or the peer stopped answering, or " +
		"it is a kernel bug. One client that large packets cannot reach can tie up every thread of a server, and " +
		"then NFS hangs for all clients, over TCP too.",
	Fix: withWaysRound(steps{
		do("Look for the adapter's errors before it", "dmesg --level=err,warn | tail -50"),
		onBoth("Compare the MTU, and that of the switches", "ip link"),
		onClient("Test the path", "nfsrdma-doctor ping {server}"),
		do("If all that is sound, upgrade the kernel. Only a reboot frees the thread"),
	}),
	CausedBy: causes{IOMMUContention, RetryExceeded, KnownBug},
})

var _ = TransportHangs.Variant("drain", spec{
	Explanation: "A connection is being closed, and its queue never reports that it is empty. Several bugs look " +
		"alike here, and the trace does not tell them apart: a driver that loses its flush completions, a " +
		"transport that has overrun its send queue, and firmware that has stopped.",
	Fix: withWaysRound(steps{
		do("Look for the adapter's errors before it", "dmesg --level=err,warn | tail -50"),
		updateDriver,
		do("Only a reboot frees the thread"),
	}, avoidRDMA, reportToNFS),
})

var _ = ListenerFailed.Variant("refused", spec{
	Explanation: "nfsd takes an RDMA listener only while it runs, with rpcrdma loaded, an RDMA device, and no " +
		"listener on that port yet. Without one, RDMA mounts are refused.",
	Fix: steps{
		onServer("See which is missing",
			"rdma link; lsmod | grep rpcrdma; cat /proc/fs/nfsd/threads /proc/fs/nfsd/portlist"),
		onServer("If nfsd has no threads, start it", startNFSD),
		addListener,
	},
})

var _ = ListenerFailed.Variant("not-root", spec{
	Explanation: "With sudo, the shell still opens the file as the user.",
	Fix:         steps{onServer("Write it with tee", "echo 'rdma 20049' | sudo tee /proc/fs/nfsd/portlist")},
})

var _ = ListenerFailed.Variant("old-nfs-utils", spec{
	Fix: steps{onServer("Add it after each start", "echo 'rdma 20049' > /proc/fs/nfsd/portlist")},
})

var _ = ListenerFailed.Variant("port-taken", spec{
	Explanation: "Most often nfsd listens there already, and nothing is wrong. Otherwise another program holds the " +
		"port.",
	Fix: steps{onServer("Look for 'rdma 20049'", "cat /proc/fs/nfsd/portlist")},
})

var _ = ListenerFailed.Variant("ganesha", spec{
	Maker: ganesha,
	Explanation: "Ganesha needs a build with USE_NFS_RDMA, NFSRDMA among its Protocols, /dev/infiniband, and a " +
		"free port.",
	Fix: steps{
		onServer("Use such a build of Ganesha and libntirpc, or the kernel's NFS server. Check the device",
			"ibv_devinfo"),
	},
})

var _ = ProtocolError.Variant("callback-dropped", spec{
	Explanation: "The client had no slot for a callback, and drops the connection so that the server sends it " +
		"again.",
})
