package tracecheck

import (
	"fmt"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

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

func noRDMARoute(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	event, detail := failedStep(t, in)
	if event != "ADDR_ERROR" || !lacksDevice(in) {
		return notMine
	}
	return diagnosis.Sighting{Title: fmt.Sprintf("The route to %s has no RDMA device (%s)", peer(in), detail), Suspicion: in.Recovered, Fix: naming(in, routeFix)}
}

func unresolved(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	title := "The address of %s does not resolve (%s)"
	switch event, detail := failedStep(t, in); {
	case event == "ROUTE_ERROR":
		title = "No RDMA path to %s was found (%s)"
		fallthrough
	case event == "ADDR_ERROR" && !lacksDevice(in):
		return diagnosis.Sighting{Title: fmt.Sprintf(title, peer(in), detail), Suspicion: in.Recovered, Fix: naming(in, resolveFix)}
	}
	return notMine
}

func noAnswer(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	// An answer takes milliseconds, and a request is repeated after about four seconds.
	const patience = 2 * time.Second
	event, detail := failedStep(t, in)
	switch {
	case event == "UNREACHABLE":
		return diagnosis.Sighting{Title: fmt.Sprintf("Nothing answers over RDMA at %s (%s)", peer(in), detail), Suspicion: in.Recovered}
	case in.Kind != facts.IncidentConnecting:
		return notMine
	case in.Waited >= patience:
		return diagnosis.Sighting{Title: fmt.Sprintf("The connection request to %s had no answer in %s", peer(in), units.Duration(in.Waited))}
	}
	// A silent trace ends at the request, however long it ran. One that shows other trouble was just cut here.
	if find(t, facts.IncidentCM, facts.IncidentDrop) != nil {
		return notMine
	}
	return diagnosis.Sighting{
		Title:    fmt.Sprintf("The trace ends with a connection request to %s that has had no answer", peer(in)),
		Severity: diagnosis.Warning, Confidence: diagnosis.Possible,
	}
}

// byListener says that a reject is about the service, and not about the path.
func byListener(in *facts.Incident) bool {
	reason := codes.Reject(in.Status).Name
	return in.Status <= 0 || reason == "INVALID_SERVICE_ID" || reason == "CONSUMER_DEFINED"
}

func rejected(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	event, detail := failedStep(t, in)
	switch {
	case in.Kind == facts.IncidentRejectSent:
		// The event names no port, so the request may have been for another service.
		return diagnosis.Sighting{
			Title:      "This host rejects RDMA connection requests for a port on which nothing listens",
			Confidence: diagnosis.Possible, Severity: noteIfRecovered(in),
		}
	case event != "REJECTED" || !byListener(in):
		return notMine
	case codes.Reject(in.Status).Name == "CONSUMER_DEFINED":
		return diagnosis.Sighting{
			Title: fmt.Sprintf("The listener on %s drops the connection request: %s", peer(in), detail), Suspicion: in.Recovered,
			Explanation: "Something listens on that port and did not take the connection: it is bound to another address, or nfsd could not set up its queues.",
			Fix:         []string{"On the server, trace a connection attempt:  nfsrdma-doctor diagnose --trace"},
		}
	}
	return diagnosis.Sighting{Title: fmt.Sprintf("No RDMA listener takes the connection to %s: %s", peer(in), detail), Suspicion: in.Recovered}
}

func connectFailed(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	event, detail := failedStep(t, in)
	f := diagnosis.Sighting{Title: fmt.Sprintf("The connection to %s could not be set up: %s", peer(in), detail), Suspicion: in.Recovered}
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

func acceptFailed(_ *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if in.Kind != facts.IncidentAccept {
		return notMine
	}
	return diagnosis.Sighting{Title: fmt.Sprintf("The server could not %s: error %s", in.What, codes.Errno(in.Code)), Suspicion: in.Recovered}
}

func deviceLost(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	title := ""
	switch event, _ := failedStep(t, in); {
	case event == "DEVICE_REMOVAL":
		title = "The RDMA device was removed under the connection to " + peer(in)
	case failureOf(in) == deviceFailure:
		title = describeFailure(in)
	}
	return diagnosis.Sighting{Title: title, Side: side(in), Suspicion: in.Recovered}
}

func failover(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if event, _ := failedStep(t, in); event != "ADDR_CHANGE" {
		return notMine
	}
	return diagnosis.Sighting{Title: "The connection to " + peer(in) + " ended because its address moved to another device", Side: side(in)}
}
