package condition

var NoAnswer = declare(spec{
	Code: "traffic.no-answer", Side: eitherSide,
	Summary: "RDMA connect requests to the server get no answer",
	Explanation: "A server without a listener would reject the request. Silence means that the request or " +
		"its answer is dropped on the way (RoCE v2 uses UDP port 4791), or that the server has no working RDMA " +
		"device behind this address. The client alone cannot tell which.",
	Fix: steps{
		onServer("Check that the interface with this address has an ACTIVE RDMA port", "rdma link"),
		do("Let RDMA through every firewall and switch ACL"),
	},
	CausedBy: append(causes{
		DriverCrash, QP1NotReady, NoPathRecord, ServerUnreachable, NoNeighbour, NoGID, RouteNotRDMA, ARPFlux,
		ServerAddressNotRDMA, SoftRoCEMisplaced, RoCEV1, BondNoLAG, DuplicateAddress, TrafficFiltered,
	}, deadLink...),
})

var MountTimedOut = NoAnswer.Variant("mount-timed-out", spec{
	Symptom:  true,
	CausedBy: causes{NoListener, SetupFailed, PathMTU},
})

// TWIN traffic.connect-stuck: The connection manager waits for a peer that does not answer
// TWIN   Connection messages go unanswered. The peer is down, a filter drops RDMA traffic (UDP 4791 on RoCE v2), or the fabric has no path.
// TWIN   - Test the path:  nfsrdma-doctor ping SERVER

// TWIN traffic.connect-unanswered: A test's RDMA connection timed out
// TWIN   Address and route resolved, but the connect request got no answer; a peer with no listener would have rejected it. Its packets are dropped on the way (a firewall on UDP 4791, a VLAN, priority or partition that differs), the ends use different RoCE versions, or the peer's address has no working RDMA device.
// TWIN   - Run the server with debugging, to see whether the request arrives:  rping -s -d
// TWIN   - On RoCE, let UDP port 4791 through, and compare the RoCE version at both ends:  cma_roce_mode -d DEVICE
// TWIN   - On the server, see that the address's interface has an active RDMA port:  rdma link

// TWIN traffic.mount-timeout: The mount's connection was never answered
// TWIN   The mount timed out with no answer. The server is down, a filter drops the traffic (UDP 4791 for RoCE v2), the ends differ in RoCE version or VLAN, or the server has no RDMA listener and the client kept trying.
// TWIN   - Tell these apart:  nfsrdma-doctor diagnose SERVER:/EXPORT
// TWIN   - On the server, look for 'rdma 20049':  cat /proc/fs/nfsd/portlist

// TWIN traffic.trace-no-answer: An RDMA connection request was never answered
// TWIN   A server with a working RDMA device answers, if only to reject. So a firewall or a switch drops the request (RoCE v2 is UDP port 4791), the link is down, or the server has no RDMA device on that address.
// TWIN   - On the server, tell a missing device from a filter:  nfsrdma-doctor diagnose
// TWIN   - Let UDP port 4791 through on both hosts and on the way.
