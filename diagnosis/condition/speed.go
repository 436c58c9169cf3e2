package condition

// The conditions that make a mount slow while everything works. They lie in several layers.

var measureTheWire = do("Measure the path without NFS, with 'nfsrdma-doctor traffic serve' on the server",
	"nfsrdma-doctor traffic run {server}")

var timeEachStage = onClient("Time each stage, without --passive", "nfsrdma-doctor diagnose {mount|}")

// BusyMount is a mount that this host's own programs saturate.
var BusyMount = declare(spec{
	Code: "nfs.busy-mount", Severity: warning, Side: client,
	Summary: "Other programs on this host flood the mount",
	Explanation: "All mounts of a server share its connections, and each call waits behind the load that is " +
		"already there. The path and the server then look slow too, though they are only busy.",
	Fix: steps{
		do("See which programs move the data, and throttle or reschedule them", "nfsrdma-doctor top {mount}"),
		do("If the load is meant to be, mount with nconnect=4 or more, so that small calls can pass large ones"),
	},
})

// ClientCPU is a client whose processors are oversubscribed.
var ClientCPU = declare(spec{
	Code: "nfs.client-cpu", Severity: warning, Side: client,
	Summary: "The client is starved of CPU",
	Explanation: "A program that waits for NFS must get a processor again after each reply, and so must the " +
		"kernel's workers. Calls then take long although the path and the server are quick.",
	Fix: steps{
		do("Find what takes the processors, and stop it or lower its priority", "top -b -n 1 | head -15"),
		do("In a container or a job, see whether its CPU quota throttles it", "cat /sys/fs/cgroup/cpu.stat"),
	},
})

// ServerCPU is a server whose processors are oversubscribed.
var ServerCPU = declare(spec{
	Code: "rpc.server-cpu", Severity: warning, Side: server,
	Summary:     "The server is starved of CPU",
	Explanation: "Its NFS threads wait for a processor before each call, so more of them would not help.",
	Fix: steps{
		onServer("Find what takes the processors, and stop it or lower its priority", "top -b -n 1 | head -15"),
	},
})

// StrictIOMMU is a note until the client is seen to be slow.
var StrictIOMMU = declare(spec{
	Code: "adapter.strict-iommu", Severity: warning, Confidence: possible, Side: client,
	Summary: "The IOMMU flushes its cache after each of the adapter's transfers",
	Explanation: "The kernel's NFS client maps and unmaps the pages of every READ and WRITE for DMA. In strict " +
		"mode each unmapping waits for the IOMMU. Benchmarks map their memory once, and do not show it.",
	Fix: steps{do("Boot with iommu.strict=0, or with iommu=pt, which gives up the IOMMU's protection")},
})

// PathLatency is a long round trip below NFS.
var PathLatency = declare(spec{
	Code: "network.latency", Severity: warning, Side: fabric,
	Summary: "The path to the server has a long round trip",
	Explanation: "Every call pays this latency, so small files and single streams crawl on any link. Within a " +
		"site a round trip takes well under a millisecond. More comes from distance (1 ms for each 100 km), " +
		"from a detour, or from a full queue on the way.",
	Fix: steps{
		do("Find the hop that adds the delay", "tracepath -n {server}"),
		onBoth("Look for a queueing rule that delays packets, and for a backlog", "tc -s qdisc").On(roce, iwarp),
		do("If it is distance, keep more under way: a larger read-ahead, large blocks and several streams"),
	},
	CausedBy: causes{BusyMount, ClientCPU, PacketLoss},
})

// DistantServer is latency that a routed path may honestly have.
var DistantServer = PathLatency.Variant("distant", spec{
	Severity: note,
	Summary:  "The server is far away",
	Explanation: "The delay is steady and the path is routed, so it is most likely distance: 1 ms for each 100 km. " +
		"Every call pays it, and only a large read-ahead, large blocks or several streams fill such a path.",
	Fix: steps{do("If the server is near, find the hop that adds the delay", "tracepath -n {server}")},
})

// RDMALatency is a delay that TCP does not meet.
var RDMALatency = PathLatency.Variant("RDMA only", spec{
	Summary: "RDMA has a long round trip where TCP has none",
	Explanation: "The same call is quick over TCP, so neither distance nor the server's threads cause the latency. " +
		"RDMA's packets wait in a queue of their own, which is congested, paused or shaped, or take another route.",
	Fix: steps{
		onBoth("Look for pause frames, there and on the switches",
			"ethtool -S {interface} | grep -i pause").On(roce, iwarp),
		onBoth("Look for a queueing rule that delays packets", "tc -s qdisc").On(roce, iwarp),
		measureTheWire,
	},
})

// PathBandwidth is a path that carries far less than its ends could.
var PathBandwidth = declare(spec{
	Code: "network.bandwidth", Severity: warning, Side: fabric,
	Summary: "The path to the server has little bandwidth",
	Explanation: "Small calls are quick, and large ones take time in proportion to their size although they " +
		"touch no disk. A rate limit, a slow link on the way or other hosts' traffic caps the throughput.",
	Fix: steps{
		onBoth("Look for a shaper or a rate limit, there and on the switch ports between",
			"tc -s qdisc").On(roce, iwarp),
		onServer("Check the rate of its port and the load on it", "nfsrdma-doctor diagnose"),
		measureTheWire,
	},
	CausedBy: causes{BusyMount, ClientCPU, ServerCPU, PacketLoss, PortDegraded, PCIeLink, PortErrors},
})

// PausedPath is bandwidth that flow control holds back.
var PausedPath = PathBandwidth.Variant("paused", spec{
	Summary: "Pause frames hold the path back",
	Explanation: "Flow control stops the sender whenever the next hop's buffer fills, so nothing is lost and all is " +
		"slow. Frames that this host receives (rx) come from congestion in the fabric or at the server. Frames " +
		"that it sends (tx) mean that its own PCIe slot or memory cannot keep up.",
	Fix: steps{
		onBoth("See which way the pauses go, and follow them from switch to switch to the port where they start",
			"ethtool -S {interface} | grep -i pause"),
		measureTheWire,
	},
})

// SlowStorage is storage that is slow to read.
var SlowStorage = declare(spec{
	Code: "data.slow-storage", Severity: warning, Side: server,
	Summary: "The server's storage is slow",
	Explanation: "What the server has in memory comes quickly, and the rest waits for its disks. A spinning disk " +
		"needs 5 to 20 ms. Much more means one that is overloaded, failing or being rebuilt, or a slow back end.",
	Fix: steps{
		onServer("See which disk is slow, and who loads it", "nfsrdma-doctor diagnose", "iostat -x 1 3"),
		onServer("Look for disk errors and rebuilds", "dmesg | tail -50", "cat /proc/mdstat"),
		timeEachStage.If(known("untimed")),
	},
})

// StorageBound is a mount that is as quick as the storage behind it.
var StorageBound = SlowStorage.Variant("the limit", spec{
	Severity:    note,
	Summary:     "The mount is as fast as the server's storage",
	Explanation: "The server gets little more from its own disks, so neither NFS nor the network is the limit.",
	Fix:         steps{onServer("For more, give the export faster disks")},
})

// SlowCommits is storage that is slow to make writes durable.
var SlowCommits = declare(spec{
	Code: "data.slow-commits", Severity: warning, Side: server,
	Summary: "The server's storage is slow to make writes stable",
	Explanation: "fsync, close, each synchronous or direct write and each new file wait until the server's disk " +
		"has the data. The usual causes are a write cache that is off, as after a RAID controller's battery has " +
		"failed, a missing log device, or disks that are overloaded.",
	Fix: steps{
		onServer("Time a stable write without NFS, and watch the disks meanwhile",
			"dd if=/dev/zero of={export}/sync.test bs=4k count=50 oflag=dsync conv=excl && rm {export}/sync.test"),
		onServer("Mend the write cache, or give the file system a fast journal or log device"),
		do("Until then write in large blocks, and call fsync less often"),
		timeEachStage.If(known("untimed")),
	},
	CausedBy: causes{SlowStorage},
})

// BusyThreads is calls that wait for a thread of the server.
var BusyThreads = declare(spec{
	Code: "rpc.busy-threads", Severity: warning, Side: server,
	Summary: "Calls wait for a free thread on the server",
	Explanation: "Each thread serves one call at a time. The server is overloaded: it has too few threads for its " +
		"clients, a slow disk holds them all, perhaps under another export, or they get no CPU.",
	Fix: steps{
		onServer("See what keeps the threads busy, and which clients", "nfsrdma-doctor diagnose").
			If(unknown("seen_on_server")),
		onServer("If its disks and processors have room, start more threads, and set threads= in /etc/nfs.conf",
			"rpc.nfsd {more_threads|64}"),
	},
	CausedBy: causes{BusyMount, ClientCPU, ServerCPU, SlowStorage, SlowCommits, DataFrozen},
})

// FewCredits is a connection that may have few calls under way.
var FewCredits = declare(spec{
	Code: "rpc.few-credits", Severity: warning, Side: eitherSide,
	Summary: "Calls wait on the client for credits or slots",
	Explanation: "A connection may have only as many calls under way as the server grants it credits, and NFSv4.1 " +
		"only as many as its session has slots. The rest queue on the client, however idle the path is.",
	Fix: steps{
		onServer("Raise the credits, and then mount again",
			"sysctl -w sunrpc.svc_rdma.max_requests=128").If(unknown("client_limit")),
		onClient("Raise this host's own limit, and then mount again",
			"sysctl -w sunrpc.rdma_slot_table_entries=128").If(unknown("server_limit")),
		onClient("For more, mount with nconnect=4, and raise the nfs module's max_session_slots"),
	},
	CausedBy: causes{ServerQueues},
})

// SmallReadAhead is a mount that fetches little ahead of its readers.
var SmallReadAhead = declare(spec{
	Code: "nfs.small-read-ahead", Severity: warning, Confidence: certain, Side: client,
	Summary: "The mount's read-ahead is so small that ordinary reads are slow",
	Explanation: "A program that reads in small blocks gets only that much for each round trip. Direct I/O and " +
		"most benchmarks do not show it. Linux's default is 128 KiB, and a fast link wants several MiB.",
	Fix: steps{
		do("Raise it, for files that are opened from now on", "echo 4096 > /sys/class/bdi/{bdi}/read_ahead_kb"),
		do("To keep it, set default=4096 under [nfsrahead] in /etc/nfs.conf, and look for a udev rule that lowers it"),
	},
})

// SingleStream is a workload that waits for each call before it makes the next.
var SingleStream = declare(spec{
	Code: "nfs.single-stream", Severity: note, Side: client,
	Summary: "A single stream is bound by latency, not by the link",
	Explanation: "One stream has only a block, or the read-ahead, under way, and then waits for it. That gives " +
		"far less than the link's rate, over RDMA as over TCP, and is no fault.",
	Fix: steps{
		do("For ordinary reads, raise the read-ahead from its default of 128 KiB",
			"echo 16384 > /sys/class/bdi/$(mountpoint -d {mount})/read_ahead_kb"),
		do("Use large blocks and several streams, and mount with nconnect=4 or more"),
	},
})

// SlowClient is a kernel mount that is far slower than the built-in client.
var SlowClient = declare(spec{
	Code: "nfs.slow-client", Severity: warning, Side: client, Symptom: true,
	Summary: "The time goes in the client itself",
	Explanation: "The path and the server answer quickly, and calls on the mount still take long. They wait for " +
		"a processor, for memory or behind other calls, or the mount's options add work to each.",
	Fix: steps{
		do("See what else uses the mount and the processors", "nfsrdma-doctor top {mount}"),
		do("Look for options such as sec=krb5p, sync and noac", "nfsstat -m"),
	},
	CausedBy: causes{BusyMount, ClientCPU, StrictIOMMU, FewCredits, SmallRsize, PacketLoss, RPCReconnects},
})

// SlowCalls is slowness that the evidence does not pin on one stage.
var SlowCalls = declare(spec{
	Code: "nfs.slow-calls", Severity: warning, Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "Calls on the mount are slow",
	Explanation: "These figures do not tell the path's latency or bandwidth from busy threads or slow storage on " +
		"the server. A live run times each by itself.",
	Fix: steps{
		timeEachStage,
		onServer("See its threads and disks", "nfsrdma-doctor diagnose"),
	},
	CausedBy: causes{
		BusyMount, ClientCPU, ServerCPU, PathLatency, PathBandwidth, SlowStorage, SlowCommits, BusyThreads, FewCredits,
		SmallReadAhead, SmallRsize, PacketLoss, PortDegraded, PCIeLink, RPCReconnects,
	},
})
