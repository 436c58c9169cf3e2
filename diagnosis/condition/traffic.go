package condition

var TrafficCompletionError = declare(spec{
	Code:        "traffic.completion-error",
	Summary:     "A test's transfer completed with an error",
	Explanation: "The connection came up, and an adapter then refused a transfer.",
	Fix: steps{
		do("If this came from a test program, run the same version of it with the same options at both ends, " +
			"and read the other end's output"),
		onBoth("Look for IOMMU faults and adapter errors", "dmesg | grep -iE 'DMAR|AMD-Vi|iommu|mlx|cqe'"),
	},
	CausedBy: causes{
		AdapterUnresponsive, PathMTU, MemoryRegistration, ReplyTooLarge, RPCCompletionError, ToolEndsDiffer,
	},
})

var ConnectFailed = declare(spec{
	Code: "traffic.connect-failed", Confidence: possible,
	Summary: "The RDMA connection cannot be set up",
	Explanation: "One of the hosts gave up before any data moved. The server may not be listening on that address " +
		"and device, or an adapter refused the connection's parameters, as when the ends differ in transport or " +
		"MTU. NFS connects in the same way, through the connection manager.",
	Fix: steps{
		onBoth("Read the kernel log just after a try", "dmesg | tail -50"),
		onServer("See which address and device the listener is bound to", "rdma resource show cm_id"),
		checkQP1,
		onBoth("Compare the GIDs, VLAN and MTU", "ibv_devinfo -v").On(roce),
		do("See that the subnet manager answers path queries", "saquery -p").On(infiniBand),
		stopARPFlux,
		do("Try the simplest connection, which prints each event, against 'rping -s -d' on the server",
			"rping -c -d -C 1 -a {server}"),
	},
	CausedBy: causes{
		CreateFailed, NoGID, ARPFlux, NoAnswer, TrafficRejected, FlakyConnects, ToolEndsDiffer, AcceptFailed,
	},
})

var DamagedPackets = declare(spec{
	Code: "traffic.damaged-packets", Side: fabric,
	Summary: "RDMA packets arrive damaged",
	Explanation: "The checksum of RDMA packets is wrong. Something on the way changes them (NAT, a " +
		"checksum offload, a bad link), or the two ends compute it differently.",
	Fix: steps{
		do("Take NAT and tunnels out of the path, switch the interface's offloads off for a test, and run " +
			"current kernels on both ends"),
	},
})

var TrafficFiltered = declare(spec{
	Code: "traffic.filtered", Side: eitherSide,
	Summary: "RDMA packets are dropped between two sound hosts",
	Explanation: "Both hosts have an active RDMA port, and TCP gets through, yet RDMA does not. A firewall on " +
		"either host or a switch's access list drops it, or the two ports are on different networks.",
	Fix: steps{
		allowRoCE,
		compareRoCE,
		allowIWARP,
		onBoth("Open the TCP port after the one that 'traffic serve' prints, and see " +
			"that iwpmd runs").On(iwarp).If(known("peer")),
		onBoth("See that the ports are on one fabric, under the same subnet manager", "sminfo").On(infiniBand),
		comparePKeys,
	},
	CausedBy: causes{NetworkFirewall, PortDown},
})

var FlakyConnects = declare(spec{
	Code: "traffic.flaky-connects", Severity: warning, Side: eitherSide,
	Summary: "Some RDMA connects to the server succeed and others fail",
	Explanation: "Mounts and reconnects will fail or stall now and then. Time-outs point to lost packets or to " +
		"one bad link of a bond. Rejects point to two ports that answer ARP for each other, a duplicate address " +
		"or a restarting server.",
	Fix: steps{
		do("Measure the rate", "nfsrdma-doctor traffic run {peer} --connects 100").If(known("peer")),
		stopARPFlux,
		do("Test the members of each bond and link aggregate on the way, one at a time"),
		onServer("Look for restarts and failed accepts", "dmesg | tail"),
	},
	CausedBy: causes{PortErrors, ARPFlux, ServerUnreachable, BondNoLAG, DuplicateAddress, PacketLoss},
})

var stopARPFlux = do("On a host with two ports in one subnet, keep the wrong one from answering ARP",
	"sysctl -w net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2")

var TrafficFlushed = declare(spec{
	Code: "traffic.flushed", Confidence: possible, Symptom: true,
	Summary: "Pending requests were flushed",
	Explanation: "Status 5 is a consequence, never a cause: the connection had already failed or been closed. " +
		"The first error is earlier, or at the other end.",
	Fix:      steps{onBoth("Look for the first error, in the program's output and the kernel's log", "dmesg | tail")},
	CausedBy: causes{LinkLost, TrafficPostFailed, WrongData, RPCReconnects, ToolEndsDiffer, ToolCrashed},
})

var NoAnswer = declare(spec{
	Code: "traffic.no-answer", Side: eitherSide,
	Summary: "RDMA connect requests to the server get no answer",
	Explanation: "A server that is up answers, if only to reject, unless a firewall or a switch drops the request " +
		"or its answer (RoCE v2 is UDP port 4791), the ends differ in RoCE version or VLAN, or the server has no " +
		"working RDMA device behind this address.",
	ExplanationOn: map[string]string{
		infiniBand: "A server that is up answers, if only to reject, unless the ports share no partition, the " +
			"subnet manager's routes are stale, or the server's adapter is stuck.",
		iwarp: "A server that is up answers, if only to reject, unless a firewall drops the port (iWARP runs over " +
			"TCP), or the server has no iWARP device behind this address.",
	},
	Fix: steps{
		allowRoCE,
		allowIWARP,
		onServer("Have its own firewall, port and route checked", "nfsrdma-doctor diagnose --client {client}").
			If(known("client")),
		onServer("Check that the interface with this address has an ACTIVE RDMA port", "rdma link"),
		checkQP1,
		compareRoCE,
		comparePKeys,
		do("Look for a break in the fabric", "iblinkinfo").On(infiniBand),
	},
	CausedBy: append(causes{
		DriverCrash, QP1NotReady, NoPathRecord, ServerUnreachable, NoNeighbour, NoGID, RouteNotRDMA, ARPFlux,
		ServerAddressNotRDMA, SoftRoCEMisplaced, RoCEV1, BondNoLAG, DuplicateAddress, TrafficFiltered,
		NetworkFirewall, WrongNeighbour,
	}, deadLink...),
})

var MountTimedOut = NoAnswer.Variant("mount-timed-out", spec{
	Symptom: true,
	Explanation: "The mount timed out. The server is down, a filter drops the traffic, the ends differ in VLAN, " +
		"or the server has no RDMA listener and the client kept trying.",
	Fix: append(steps{
		do("Tell these apart", "nfsrdma-doctor diagnose {server}:{export|/EXPORT}"),
		onServer("Look for 'rdma {rdma_port|20049}'", "cat /proc/fs/nfsd/portlist"),
	}, NoAnswer.Fix...),
	CausedBy: causes{NoListener, SetupFailed, PathMTU},
})

var SlowToAccept = NoAnswer.Variant("slow-to-accept", spec{
	Severity: warning, Confidence: possible, Side: server,
	Summary: "The server answers an existing mount, but no new connect request",
	Explanation: "The path is open. The server is too busy to accept a connection in time, or its connection " +
		"manager is stuck. The mount would hang if it had to reconnect.",
	Fix: steps{
		onServer("Look at the load, and run this again when it is lower", "uptime"),
		checkQP1,
	},
})

var allowRoCE = do("Allow UDP port 4791 both ways, in the switches' access lists and in each host's firewall",
	"nft list ruleset").On(roce)

var allowIWARP = do("Allow TCP port {rdma_port|20049}, and UDP port 3935 for the port " +
	"mapper, in every firewall on the way").On(iwarp).If(unknown("peer"))

var compareRoCE = onBoth("Check that the VLAN and the RoCE version are the same",
	"grep -r . /sys/class/infiniband/*/ports/*/gid_attrs 2>/dev/null").On(roce)

var comparePKeys = onBoth("Check that the ports share a partition (P_Key), one as a full member",
	"grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*").On(infiniBand)

var checkQP1 = onBoth("Check that queue pair 1, which carries connect requests, is in state RTS, or else reload the "+
	"driver", "rdma resource show qp type GSI").On(roce, infiniBand)

var NoResult = declare(spec{
	Code: "traffic.no-result", Symptom: true,
	Summary: "A test connected and then showed no result",
	Explanation: "The two ends exchanged their addresses, but no transfer was seen to complete. The packets are " +
		"lost on the way, or the text ends before the result.",
	Fix:      lostTestPackets,
	CausedBy: causes{RetryExceeded, NeedsGID, NeedsRDMACM, ToolEndsDiffer, ToolCrashed},
})

var PacketLoss = declare(spec{
	Code: "traffic.packet-loss", Severity: warning, Side: fabric,
	Summary: "Packets between the hosts are lost and sent again",
	Explanation: "RDMA repeats everything from a lost packet on, so even slight loss makes NFS crawl or stall. " +
		"CRC or symbol errors mean a bad cable or optic. Drops without them mean congestion without flow control.",
	Fix: steps{
		do("Look for drops and CRC errors here, on the other host and on the switch ports between them",
			"ethtool -S {interface} | grep -Ei 'drop|disc|err|pause'").On(roce, iwarp),
		do("See whether plain packets are lost too, which points to a link and not to congestion",
			"ping -q -c 500 -i 0.01 {server}").On(roce, iwarp).If(known("server")),
		do("If only RDMA suffers, give its priority flow control (PFC) or ECN on both hosts and every switch",
			"dcb pfc show dev {interface}").On(roce),
		do("Find the link that damages or discards packets, and reseat or replace its cable",
			"ibqueryerrors").On(infiniBand),
	},
	CausedBy: causes{PortErrors, DamagedPackets, PriorityUnprotected},
})

var TrafficPostFailed = declare(spec{
	Code: "traffic.post-failed", Confidence: possible,
	Summary: "A test cannot post a request or poll its completions",
	Explanation: "The queue is full, the queue pair is already in error, or the device does not support that " +
		"operation, inline size or message size.",
	Fix: steps{
		do("Try the default options, or a smaller depth and no inline data (perftest: -t 16 -I 0)"),
		do("Look for a queue overrun or an adapter error", "dmesg | tail"),
	},
	CausedBy: causes{OpenFailed, NeedsRDMACM},
})

var TrafficRejected = declare(spec{
	Code:    "traffic.rejected",
	Summary: "The peer rejected a test's connect request",
	Explanation: "The reject came from the peer, so the fabric carried the request and the answer. Most often " +
		"nothing listens on that port on the device that got the request: the server was not running yet or had " +
		"exited, or listens on another port or on an address of another adapter.",
	Fix: steps{
		onServer("Start the test first, on the same port, and let it listen on every address", "rping -s -v"),
		onServer("While it runs, list the listeners", "rdma resource show cm_id"),
		onBoth("If it was listening, read the kernel log, and compare the MTU and the addresses of the ports",
			"ibv_devinfo -v"),
	},
	CausedBy: causes{ARPFlux, ToolEndsDiffer},
})

var RetryExceeded = declare(spec{
	Code:    "traffic.retry-exceeded",
	Summary: "The other host did not acknowledge a message",
	Explanation: "The adapter sent it again until its retries ran out, and then failed the connection; flushes " +
		"after that are effects. The link or the peer went down, a filter or a smaller MTU drops the packets, too " +
		"many are lost, or the port, GID or partition does not lead to the peer.",
	ExplanationOn: map[string]string{
		iwarp: "TCP sent it again until it gave up, and the connection failed; flushes after that are effects. The " +
			"link or the peer went down, or a firewall or a smaller MTU drops the packets.",
	},
	Fix: steps{
		do("Look at the other host's kernel log and port for that time", "dmesg -T | tail -50; rdma link"),
		do("Find out whether only large messages are lost, with 'traffic serve' on the other host",
			"nfsrdma-doctor traffic run {server}"),
		allowRoCE,
		comparePKeys,
		do("Look for bad links", "ibqueryerrors").On(infiniBand),
	},
	CausedBy: causes{
		TransmitTimeout, CreateFailed, LinkLost, MTUMismatch, ServerUnreachable, ToolGID, NoAnswer,
		TransferFailed, TrafficCompletionError, NeedsGID, NeedsRDMACM, ToolEndsDiffer, ToolCrashed,
	},
})

var TrafficRoutine = declare(spec{
	Code: "traffic.routine", Severity: note,
	Summary:     "A routine message or result about RDMA traffic",
	Explanation: "This is a note, and no fault.",
})

var ExpectedTraffic = declare(spec{
	Code: "traffic.expected-bandwidth", Severity: warning, Confidence: possible, Side: eitherSide, Symptom: true,
	Summary: "RDMA moves less than the site expects",
	Explanation: "The test needs no disk and no NFS server, so the limit lies in an adapter, its slot or the way " +
		"between the hosts. Other traffic counts too, and a short test understates a fast link.",
	Fix: steps{
		do("Repeat it on idle hosts, with larger messages",
			"nfsrdma-doctor traffic run {peer} --size 1M --duration 3s"),
		do("Look for a slow or lossy link on the way", "nfsrdma-doctor path {address}"),
	},
	CausedBy: causes{ExpectedRate, SlowResult, TransferFailed},
})

var SlowResult = declare(spec{
	Code: "traffic.slow-result", Severity: warning, Confidence: possible,
	Summary: "A bandwidth test reached a small part of its port's rate",
	Explanation: "Large messages normally fill most of a link. The limit may be a narrow or slow PCIe slot, a " +
		"slower link on the way, other traffic, packet loss, or memory on another NUMA node. One queue pair may " +
		"not fill the fastest adapters.",
	Fix: steps{
		do("Repeat it on idle hosts, with larger messages",
			"nfsrdma-doctor traffic run {peer} --size 1M --duration 3s").If(known("peer")),
		onBoth("Compare LnkSta with LnkCap", "lspci -vv"),
		do("Check the rate of the peer's port, and watch for retransmissions during a run", "rdma statistic"),
	},
	CausedBy: causes{PCIeLink, PortDegraded, PortErrors},
})

var lostTestPackets = steps{
	testByRoute,
	do("Or give each end, with -d and -i, the port behind its address (of a bond, the active slave)", "rdma link"),
	chooseGID.On(roce),
	do("Try -m 1024 or a message size of 64: if that passes, the path's MTU is too small").On(roce),
	do("Let UDP port 4791 through every firewall, and compare VLAN and flow control (PFC) on the switch").On(roce),
	do("Compare the SM lid and the partitions (P_Key) of the two ports, and look for bad links",
		"ibstat", "ibqueryerrors").On(infiniBand),
}

// AddressedByHand is for a connection whose port and GID were not chosen by the route, so that they may be wrong.
var AddressedByHand = RetryExceeded.Variant("addressed-by-hand", spec{Fix: lostTestPackets})

var TransferFailed = declare(spec{
	Code: "traffic.transfer-failed", Confidence: possible, Side: eitherSide,
	Summary: "RDMA connects, but transfers fail",
	Explanation: "Bursts that overrun a switch without flow control, a bad link, or an adapter that cannot reach " +
		"its host's memory (IOMMU, firmware) all do this.",
	Fix: steps{
		onBoth("Read the kernel log for adapter and IOMMU errors", "dmesg | tail -50"),
		onBoth("Look for drops and errors on the port, and on the switch ports between", "rdma statistic show"),
		do("Test RDMA without NFS, with 'nfsrdma-doctor traffic serve' on the server",
			"nfsrdma-doctor traffic run {server}").If(unknown("peer")),
	},
	CausedBy: append(causes{
		PortErrors, ServerUnreachable, PathMTU, MTUMismatch, TrafficFiltered, PacketLoss, TestPeerLeft,
	}, deadLink...),
})

// TransferUnexplained yields to any other fault, as the test that sees it also looks for the causes.
var TransferUnexplained = TransferFailed.Variant("unexplained", spec{Symptom: true})

var WrongData = declare(spec{
	Code:    "traffic.wrong-data",
	Summary: "A test received other bytes than were sent",
	Explanation: "Every transfer reported success, so the corruption is where no checksum guards: in a host's " +
		"memory, PCIe bus, adapter or driver, or in a device that rewrites packets. NFS would pass such data on " +
		"without an error.",
	Fix: steps{
		do("Stop writing valuable data over this path"),
		do("Repeat the test with the same size at both ends, and then against a third host, to see which one the " +
			"damage follows"),
		do("On that host, look for memory, PCIe and IOMMU errors, and update the driver and the firmware",
			"dmesg | nfsrdma-doctor analyze -"),
	},
	CausedBy: causes{FirmwareFailure},
})
