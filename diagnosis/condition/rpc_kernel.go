package condition

// Bugs in either host's kernel: failed or wrong reads, crashes, leaks and hangs.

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
