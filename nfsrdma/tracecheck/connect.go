package tracecheck

import (
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func connects(p *diagnosis.Pass) {
	signs := outcome.Signs{NFS: true, SoftIWARP: topology.IsSoftIWARP(p.Host, "")}
	eachIncident(func(t *facts.Trace, in *facts.Incident) *diagnosis.Sighting { return connect(t, in, signs) })(p)
}

func connect(t *facts.Trace, in *facts.Incident, signs outcome.Signs) *diagnosis.Sighting {
	switch in.Kind {
	case facts.IncidentCM:
		signs.Event, signs.Status = codes.CMEvent(in.Code).Name, in.Status
		return failedConnect(in, signs)
	case facts.IncidentConnect:
		if t.OverRDMA && !isToldBetter(t, in) {
			signs.TransportErrno = in.Code
			return failedConnect(in, signs)
		}
	case facts.IncidentConnecting:
		return pendingConnect(t, in)
	case facts.IncidentRejectSent:
		// The event names no port, so the request may have been for another service.
		return &diagnosis.Sighting{
			Condition: condition.NoListener, Confidence: diagnosis.Possible, Severity: noteIfRecovered(in),
			Title: "This host rejects RDMA connection requests for a port on which nothing listens",
		}
	case facts.IncidentAccept:
		return &diagnosis.Sighting{Condition: condition.AcceptFailed, Title: couldNot(in), Suspicion: in.Recovered}
	default:
	}
	return nil
}

// isToldBetter reports whether the trace has the event behind a connect's errno, or an errno with its peer.
func isToldBetter(t *facts.Trace, in *facts.Incident) bool {
	return slices.ContainsFunc(t.Incidents, func(other facts.Incident) bool {
		return other.Kind == facts.IncidentCM || other.Kind == in.Kind && other.Peer.IsValid() && !in.Peer.IsValid()
	})
}

func failedConnect(in *facts.Incident, signs outcome.Signs) *diagnosis.Sighting {
	o := outcome.Of(signs)
	if o.Condition == nil {
		return nil
	}
	s := &diagnosis.Sighting{
		Condition: o.Condition, Severity: diagnosis.Fault, Confidence: diagnosis.Likely, Suspicion: in.Recovered,
		Title: fmt.Sprintf("The RDMA connection to %s failed: %s", peer(in), o), Detail: o.Detail,
	}
	switch o.Kind {
	case outcome.NoRDMARoute:
		s.Condition, s.Side = condition.AddressUnresolved, side(in)
	case outcome.NoRoute, outcome.DeviceRemoved:
		s.Side = side(in)
	case outcome.AddressMoved:
		s.Side, s.Severity, s.Suspicion = side(in), diagnosis.Warning, false
	case outcome.NoNeighbour:
		s.Side = diagnosis.Fabric
	case outcome.Stale:
		s.Side, s.Severity = diagnosis.UnknownSide, noteIfRecovered(in)
	case outcome.ConnectError, outcome.Rejected:
		s.Side = diagnosis.UnknownSide
	case outcome.NotAccepted:
		s.Side = diagnosis.Server
	default:
	}
	return s
}

func pendingConnect(t *facts.Trace, in *facts.Incident) *diagnosis.Sighting {
	// An answer takes milliseconds, and a request is repeated after about four seconds.
	const patience = 2 * time.Second
	s := &diagnosis.Sighting{Condition: condition.NoAnswer}
	switch {
	case in.Waited >= patience:
		s.Title = fmt.Sprintf("The connection request to %s had no answer in %s", peer(in), units.Duration(in.Waited))
	case has(t, facts.IncidentCM, facts.IncidentDrop):
		return nil // The recording stopped during a reconnect.
	default: // With no later event the trace ends at the request, however long it ran.
		s.Title = fmt.Sprintf("The trace ends with a connection request to %s that has had no answer", peer(in))
		s.Severity, s.Confidence = diagnosis.Warning, diagnosis.Possible
	}
	return s
}
