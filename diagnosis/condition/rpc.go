package condition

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

var _ = ProtocolError.Variant("callback-dropped", spec{
	Explanation: "The client had no slot for a callback, and drops the connection so that the server sends it " +
		"again.",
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
