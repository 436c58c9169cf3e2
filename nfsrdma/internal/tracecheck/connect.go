package tracecheck

import (
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// afterConnects is what a connection that cannot be made leads to.
func afterConnects(more ...string) []string {
	return explains(append(more, "rpc.trace-reconnects", "rpc.trace-unanswered", "rpc.trace-call-failed")...)
}

func connectChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		Code: "network.trace-no-rdma-route", Layer: diagnosis.Network, Side: diagnosis.Client,
		Summary: "The route to the server leaves by an interface with no RDMA device",
		Explanation: "RDMA takes its device from the IP route, and address resolution found none on that interface. " +
			"A client with no RDMA device at all leaves the same trace. mount reports it as \"Protocol error\".",
		Fix: []string{
			"Compare the route's interface with those that have an RDMA device:  ip route get SERVER; rdma link",
			"Mount the server's address on the RDMA network, or correct the route.",
		},
		CausedBy: causedBy(), Explains: afterConnects("network.mount-no-rdma-route"), Run: ofIncidents(noRDMARoute),
	}, {
		Code: "network.trace-unresolved", Layer: diagnosis.Network, Side: diagnosis.Fabric,
		Summary: "The server's address could not be resolved for RDMA",
		Explanation: "Before it connects, RDMA needs the server's hardware address by ARP or neighbour discovery, and on InfiniBand a " +
			"path from the subnet manager. Without them the link is down, the server is, or the two are in different VLANs or partitions.",
		Fix: []string{
			"See whether IP gets through, and the port is active:  ping -c 3 SERVER; ip neigh; rdma link",
			"On InfiniBand, check that a subnet manager runs and that both ports are in one partition:  sminfo",
		},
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

// failedStep gives the connection manager's event behind an incident, by the name of codes.CMEvents,
// and its status. An errno stands in for the event only in a trace that has no such events.
func failedStep(t *facts.Trace, in *facts.Incident) (event, detail string) {
	switch {
	case in.Kind == facts.IncidentCM:
		e := codes.CMEvent(in.Code)
		switch {
		case in.Status < 0:
			return e.Name, e.Name + ", " + codes.Errno(in.Status).Name
		case in.Status == 0:
			return e.Name, e.Text
		case in.Status > 0 && e.Name == "REJECTED":
			return e.Name, "reason " + codes.Reject(in.Status).String()
		}
		return e.Name, e.Name
	case in.Kind != facts.IncidentConnect, find(t, facts.IncidentCM) != nil, !t.OverRDMA:
		return "", ""
	case !in.Peer.IsValid() && hasPeer(t, facts.IncidentConnect):
		return "", "" // The transport has said the same, and of whom.
	}
	errno := codes.Errno(in.Code)
	event, known := map[string]string{
		"EPROTO": "ADDR_ERROR", "EHOSTUNREACH": "ADDR_ERROR", "ETIMEDOUT": "UNREACHABLE", "ENETUNREACH": "UNREACHABLE",
		"ENETDOWN": "UNREACHABLE", "ECONNREFUSED": "REJECTED", "ENODEV": "DEVICE_REMOVAL", "ENOTCONN": "", "ECONNABORTED": "",
	}[errno.Name]
	if !known {
		event = "CONNECT_ERROR"
	}
	return event, "error " + errno.String()
}

func hasPeer(t *facts.Trace, kind facts.IncidentKind) bool {
	for i := range t.Incidents {
		if in := &t.Incidents[i]; in.Kind == kind && in.Peer.IsValid() {
			return true
		}
	}
	return false
}

// lacksDevice tells the two causes of ADDR_ERROR apart, as far as the trace does.
func lacksDevice(in *facts.Incident) bool {
	if in.Kind == facts.IncidentConnect {
		return codes.Errno(in.Code).Name == "EPROTO"
	}
	return in.Status == 0 || codes.Errno(in.Status).Name == "ENODEV"
}

func noRDMARoute(t *facts.Trace, in *facts.Incident) diagnosis.Finding {
	event, detail := failedStep(t, in)
	if event != "ADDR_ERROR" || !lacksDevice(in) {
		return notMine
	}
	return diagnosis.Finding{Title: fmt.Sprintf("The route to %s has no RDMA device (%s)", peer(in), detail), Suspicion: in.Recovered}
}

func unresolved(t *facts.Trace, in *facts.Incident) diagnosis.Finding {
	title := "The address of %s does not resolve (%s)"
	switch event, detail := failedStep(t, in); {
	case event == "ROUTE_ERROR":
		title = "No RDMA path to %s was found (%s)"
		fallthrough
	case event == "ADDR_ERROR" && !lacksDevice(in):
		return diagnosis.Finding{Title: fmt.Sprintf(title, peer(in), detail), Suspicion: in.Recovered}
	}
	return notMine
}

func noAnswer(t *facts.Trace, in *facts.Incident) diagnosis.Finding {
	// An answer takes milliseconds, and a request is repeated after about four seconds.
	const patience = 2 * time.Second
	event, detail := failedStep(t, in)
	switch {
	case event == "UNREACHABLE":
		return diagnosis.Finding{Title: fmt.Sprintf("Nothing answers over RDMA at %s (%s)", peer(in), detail), Suspicion: in.Recovered}
	case in.Kind != facts.IncidentConnecting:
		return notMine
	case in.Waited >= patience:
		return diagnosis.Finding{Title: fmt.Sprintf("The connection request to %s had no answer in %s", peer(in), units.Duration(in.Waited))}
	}
	f := diagnosis.Finding{
		Title:    fmt.Sprintf("The trace ends with a connection request to %s that has had no answer", peer(in)),
		Severity: diagnosis.Warning, Confidence: diagnosis.Possible,
	}
	// A silent trace ends at the request, however long it ran. One that shows other trouble was just cut here.
	if find(t, facts.IncidentCM, facts.IncidentDrop) != nil {
		return notMine
	}
	return f
}

// byListener says that a reject is about the service, and not about the path.
func byListener(in *facts.Incident) bool {
	reason := codes.Reject(in.Status).Name
	return in.Status <= 0 || reason == "INVALID_SERVICE_ID" || reason == "CONSUMER_DEFINED"
}

func rejected(t *facts.Trace, in *facts.Incident) diagnosis.Finding {
	event, detail := failedStep(t, in)
	switch {
	case in.Kind == facts.IncidentRejectSent:
		// The event names no port, so the request may have been for another service.
		return diagnosis.Finding{
			Title:      "This host rejects RDMA connection requests for a port on which nothing listens",
			Confidence: diagnosis.Possible, Severity: noteIfRecovered(in),
		}
	case event != "REJECTED" || !byListener(in):
		return notMine
	case codes.Reject(in.Status).Name == "CONSUMER_DEFINED":
		return diagnosis.Finding{
			Title: fmt.Sprintf("The listener on %s drops the connection request: %s", peer(in), detail), Suspicion: in.Recovered,
			Explanation: "Something listens on that port and did not take the connection: it is bound to another address, or nfsd could not set up its queues.",
			Fix:         []string{"On the server, trace a connection attempt:  nfsrdma-doctor diagnose --trace"},
		}
	}
	return diagnosis.Finding{Title: fmt.Sprintf("No RDMA listener takes the connection to %s: %s", peer(in), detail), Suspicion: in.Recovered}
}

func connectFailed(t *facts.Trace, in *facts.Incident) diagnosis.Finding {
	event, detail := failedStep(t, in)
	f := diagnosis.Finding{Title: fmt.Sprintf("The connection to %s could not be set up: %s", peer(in), detail), Suspicion: in.Recovered}
	switch {
	case event == "CONNECT_ERROR":
	case event != "REJECTED" || byListener(in):
		return notMine
	case codes.Reject(in.Status).Name == "STALE_CONN":
		f.Severity = noteIfRecovered(in)
		fallthrough
	default:
		f.Explanation = withCause("The server's connection manager refused the request before any service saw it.", codes.Reject(in.Status))
	}
	return f
}

func withCause(explanation string, e codes.Entry) string {
	if e.Cause == "" {
		return explanation
	}
	return fmt.Sprintf("%s Usually: %s.", explanation, e.Cause)
}

func acceptFailed(_ *facts.Trace, in *facts.Incident) diagnosis.Finding {
	if in.Kind != facts.IncidentAccept {
		return notMine
	}
	return diagnosis.Finding{Title: fmt.Sprintf("The server could not %s: error %s", in.What, codes.Errno(in.Code)), Suspicion: in.Recovered}
}

func deviceLost(t *facts.Trace, in *facts.Incident) diagnosis.Finding {
	title := ""
	switch event, _ := failedStep(t, in); {
	case event == "DEVICE_REMOVAL":
		title = "The RDMA device was removed under the connection to " + peer(in)
	case failureOf(in) == deviceFailure:
		title = describeFailure(in)
	}
	return diagnosis.Finding{Title: title, Side: side(in), Suspicion: in.Recovered}
}

func failover(t *facts.Trace, in *facts.Incident) diagnosis.Finding {
	if event, _ := failedStep(t, in); event != "ADDR_CHANGE" {
		return notMine
	}
	return diagnosis.Finding{Title: "The connection to " + peer(in) + " ended because its address moved to another device", Side: side(in)}
}
