package condition

var PacketLoss = declare(spec{
	Code: "traffic.packet-loss", Severity: warning, Side: fabric,
	Summary: "Packets between this host and the server are lost and sent again",
	Explanation: "RDMA recovers from each dropped packet by waiting and repeating all that followed it, so " +
		"a loss of one percent costs most of the throughput. The causes are a bad cable or optic, and congestion " +
		"without flow control.",
	Fix: steps{
		do("Look for drops and errors on both hosts' ports and on the switch ports between them"),
	},
	CausedBy: causes{PortErrors, DamagedPackets},
})

// TWIN network.lossy: RoCE packets are being lost and sent again
// TWIN   RoCE copes badly with loss: one lost packet has everything after it sent again. Under load it needs priority flow control (PFC) or pause frames on every hop, or ECN with congestion control. A port counts for every program that uses it.
// TWIN   - Enable PFC for RoCE's priority on both hosts and every switch between them (here: dcb pfc, or mlnx_qos), and ECN on the switches.
// TWIN   - Look for drops on the switch ports along the path.

// TWIN traffic.test-loss: The path loses packets
// TWIN   RDMA repeats everything from a lost packet on, and waits for a timer when the last one is lost. Even slight loss makes NFS crawl or stall.
// TWIN   - Look for drops and CRC errors on both hosts and on each switch port between them:  ip -s -s link
// TWIN   - CRC or symbol errors mean a bad cable or optic. Drops without them mean congestion: on RoCE, set up PFC or ECN along the whole path.
