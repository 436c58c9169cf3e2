package condition

var PathMTU = declare(spec{
	Code: "network.path-mtu", Side: fabric,
	Summary: "Small messages cross to the server and back, but full packets do not",
	Explanation: "The MTU of the server or of a switch port is smaller than this host's. RoCE takes its " +
		"packet size from the client's interface and never discovers the path's, so mounting and small files " +
		"work, and large reads or writes hang.",
	Fix: steps{
		do("Set the same MTU on both hosts and on every switch port between them"),
	},
	CausedBy: causes{MTUMismatch, InterfaceMTU, FabricsDiffer},
})

var LargeTransfersLost = PathMTU.Variant("inferred", spec{

	CausedBy: causes{PortDown, PacketLoss, ProtocolError, RPCCompletionError},
})

// TWIN network.mtu-between: Both hosts have a large MTU, and something between them does not
// TWIN   Large messages are lost although each end can carry them, so a switch or a router on the way drops jumbo frames.
// TWIN   - Raise the MTU of every switch port on the way, or lower it on the client

// TWIN network.test-mtu: Small RDMA messages arrive and larger ones never do
// TWIN   The path drops packets above a size, and RDMA neither splits them nor discovers the path's MTU. On an NFS mount small files work while large ones hang.
// TWIN   - Set the same MTU on both hosts and on every switch port between them: at least 4200 for RDMA packets of 4096 bytes.
// TWIN   - Or lower it on both hosts, and remount:  ip link set INTERFACE mtu 1500

// TWIN network.tool-mtu: A test's packets are larger than its path carries
// TWIN   RDMA packets are never fragmented. One that is larger than the MTU of a port, a switch or the peer is dropped, so small messages pass and large ones fail. On RoCE an Ethernet MTU of 1500 carries an RDMA MTU of 1024; 4096 needs jumbo frames of about 4200 bytes all the way.
// TWIN   - Run both ends with -m 1024. If that passes, the MTU is the cause.
// TWIN   - Set one MTU on both interfaces and on every switch port between them, and compare active_mtu:  ibv_devinfo

// TWIN network.large-transfers-hang: Small transfers through the mount work, and the first that fills a larger packet hangs
// TWIN   Most likely the MTU of the server or of a switch port is smaller than this host's. The kernel repeats the lost transfer until the path is repaired.
// TWIN   - Set the same MTU on both hosts and on every switch port between them; see a host's with:  ip link
// TWIN   - Or lower this host's MTU to 1500

// TWIN traffic.trace-large-lost: Small calls are answered and large transfers are lost
// TWIN   Nothing acknowledges the large packets, so their sender gives up and closes the connection, and the client connects and tries again. That is what an MTU that is smaller on a switch or at one end does. Packet loss under load, as on RoCE without flow control, can look the same.
// TWIN   - Compare the MTU of both hosts and of every switch port between them:  ip link
// TWIN   - Find the size at which messages are lost:  nfsrdma-doctor diagnose
