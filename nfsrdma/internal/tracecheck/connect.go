package tracecheck

import "github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"

// afterConnects is what a connection that cannot be made leads to.
func afterConnects(more ...string) []string {
	return explains(append(more, "rpc.trace-reconnects", "rpc.trace-unanswered", "rpc.trace-call-failed")...)
}

var (
	routeFix = []string{
		"Compare the route's interface with those that have an RDMA device:  ip route get SERVER; rdma link",
		"Mount the server's address on the RDMA network, or correct the route.",
	}
	resolveFix = []string{
		"See whether IP gets through, and the port is active:  ping -c 3 SERVER; ip neigh; rdma link",
		"On InfiniBand, check that a subnet manager runs and that both ports are in one partition:  sminfo",
	}
)

func connectChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		Code: "network.trace-no-rdma-route", Layer: diagnosis.Network, Side: diagnosis.Client,
		Summary: "The route to the server leaves by an interface with no RDMA device",
		Explanation: "RDMA takes its device from the IP route, and address resolution found none on that interface. " +
			"A client with no RDMA device at all leaves the same trace. mount reports it as \"Protocol error\".",
		Fix:      routeFix,
		CausedBy: causedBy(), Explains: afterConnects("network.mount-no-rdma-route"), Run: ofIncidents(noRDMARoute),
	}, {
		Code: "network.trace-unresolved", Layer: diagnosis.Network, Side: diagnosis.Fabric,
		Summary: "The server's address could not be resolved for RDMA",
		Explanation: "Before it connects, RDMA needs the server's hardware address by ARP or neighbour discovery, and on InfiniBand a " +
			"path from the subnet manager. Without them the link is down, the server is, or the two are in different VLANs or partitions.",
		Fix:      resolveFix,
		CausedBy: causedBy(), Explains: afterConnects("traffic.trace-unacknowledged", "traffic.trace-no-answer"), Run: ofIncidents(unresolved),
	}, {
		Code: "traffic.trace-no-answer", Layer: diagnosis.Traffic, Side: diagnosis.UnknownSide,
		Summary: "An RDMA connection request was never answered",
		Explanation: "A server with a working RDMA device answers, if only to reject. So a firewall or a switch drops the request " +
			"(RoCE v2 is UDP port 4791), the link is down, or the server has no RDMA device on that address.",
		Fix: []string{
			"On the server, tell a missing device from a filter:  nfsrdma-doctor diagnose",
			"Let UDP port 4791 through on both hosts and on the way.",
		},
		CausedBy: causedBy("traffic.no-answer", "traffic.filtered", "traffic.trace-unacknowledged"), Explains: afterConnects(), Run: ofIncidents(noAnswer),
	}, {
		Code: "rpc.trace-rejected", Layer: diagnosis.RPC, Side: diagnosis.Server,
		Summary: "The server rejects RDMA connections",
		Explanation: "The fabric carried the request and the answer. Nearly always nfsd has no RDMA listener on that port, or is not " +
			"running. The flushed receives after the reject are its effect.",
		Fix: []string{
			"On the server, look for \"rdma 20049\":  cat /proc/fs/nfsd/portlist",
			"If it is missing, set rdma=y and rdma-port=20049 under [nfsd] in /etc/nfs.conf, and then:  systemctl restart nfs-server",
		},
		CausedBy: []string{"rpc.no-listener", "rpc.nfsd-down", "rpc.listener-failed", "rpc.trace-accept-failed"},
		Explains: afterConnects("rpc.mount-refused"), Run: ofIncidents(rejected),
	}, {
		Code: "traffic.trace-connect-failed", Layer: diagnosis.Traffic, Side: diagnosis.UnknownSide,
		Summary:     "The RDMA connection could not be set up",
		Explanation: "The two ends did not get as far as a working queue pair, for a reason other than a missing listener.",
		Fix:         []string{"Test each layer against the server:  nfsrdma-doctor diagnose SERVER:/EXPORT"},
		CausedBy:    causedBy(), Explains: afterConnects("rpc.mount-refused"), Run: ofIncidents(connectFailed),
	}, {
		Code: "rpc.trace-accept-failed", Layer: diagnosis.RPC, Side: diagnosis.Server,
		Summary: "The server could not accept an RDMA connection",
		Explanation: "The listener got the request and could not set the connection up, which the client sees as reject reason 28. " +
			"ENOMEM and EINVAL mean that the device cannot give the queues that svcrdma asks for.",
		Fix: []string{
			"Read the adapter's messages on the server:  dmesg",
			"For ENOMEM or EINVAL, ask for shorter queues and restart nfsd:  sysctl sunrpc.svc_rdma.max_requests=32",
		},
		CausedBy: causedBy(), Explains: afterConnects("rpc.mount-refused"), Run: ofIncidents(acceptFailed),
	}, {
		Code: "adapter.trace-device-lost", Layer: diagnosis.Adapter,
		Summary:     "The RDMA device went away or failed under a connection",
		Explanation: "The driver was unloaded, or it reset the adapter after a firmware or PCI error. Every connection on the device ends.",
		Fix:         []string{"Look for the driver's messages at that time:  dmesg -T"},
		CausedBy:    []string{"adapter.*"}, Run: ofIncidents(deviceLost),
		Explains: afterConnects("network.trace-*", "traffic.trace-*", "rpc.trace-*"),
	}, {
		Code: "network.trace-failover", Layer: diagnosis.Network, Severity: diagnosis.Warning,
		Summary:     "A connection's address moved to another device",
		Explanation: "A bond failed over. The connection ends and is made again, which is harmless once.",
		Fix:         []string{"Find out why the active port went down:  cat /proc/net/bonding/*"},
		CausedBy:    []string{"adapter.*", "port.*"}, Explains: []string{"rpc.trace-reconnects"}, Run: ofIncidents(failover),
	}}
}
