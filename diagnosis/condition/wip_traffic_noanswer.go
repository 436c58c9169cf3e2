package condition

var NoAnswer = declare(spec{
	Code: "traffic.no-answer", Side: eitherSide,
	Summary: "RDMA connect requests to the server get no answer",
	Explanation: "A server with a working RDMA device answers, if only to reject. So a firewall or a switch drops " +
		"the request or its answer (RoCE v2 is UDP port 4791), the ends differ in RoCE version or VLAN, or the " +
		"server is down or has no working RDMA device behind this address.",
	ExplanationOn: map[string]string{
		infiniBand: "A server with a working RDMA device answers, if only to reject. So the ports share no " +
			"partition, the subnet manager's routes are stale, or the server is down or its adapter is stuck.",
		iwarp: "A server with a working RDMA device answers, if only to reject. iWARP runs over TCP, so a " +
			"firewall drops its port, or the server is down or has no iWARP device behind this address.",
	},
	Fix: steps{
		allowRoCE,
		onServer("Check that the interface with this address has an ACTIVE RDMA port", "rdma link"),
		allowIWARP,
		checkQP1,
		compareRoCE,
		comparePKeys,
		do("Look for a break in the fabric", "iblinkinfo").On(infiniBand),
	},
	CausedBy: append(causes{
		DriverCrash, QP1NotReady, NoPathRecord, ServerUnreachable, NoNeighbour, NoGID, RouteNotRDMA, ARPFlux,
		ServerAddressNotRDMA, SoftRoCEMisplaced, RoCEV1, BondNoLAG, DuplicateAddress, TrafficFiltered,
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
