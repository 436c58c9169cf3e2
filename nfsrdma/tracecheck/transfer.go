package tracecheck

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func transfers(_ *facts.Trace, in *facts.Incident) *diagnosis.Sighting {
	switch in.Kind {
	case facts.IncidentCompletion:
		return failedCompletion(in)
	case facts.IncidentQP:
		return queuePairEvent(in)
	default:
		return nil
	}
}

func completionOutcome(in *facts.Incident) outcome.Outcome {
	return outcome.Of(outcome.Signs{Completion: in.Code, NFS: true})
}

func failedCompletion(in *facts.Incident) *diagnosis.Sighting {
	o := completionOutcome(in)
	if o.Condition == nil {
		return nil
	}
	s := &diagnosis.Sighting{
		Condition: o.Condition, Severity: diagnosis.Fault, Side: side(in), Suspicion: isOver(in),
		Title: fmt.Sprintf("The %s's %s failed: %s", side(in), in.What, o), Detail: o.Detail,
	}
	if in.Status != 0 {
		s.Title += fmt.Sprintf(", vendor syndrome %#x", in.Status)
	}
	if o.Is(outcome.Unacknowledged) {
		s.Side = diagnosis.Fabric
	} else if o.Is(outcome.RemoteError) {
		s.Side = diagnosis.UnknownSide
	}
	return s
}

func queuePairEvent(in *facts.Incident) *diagnosis.Sighting {
	event := codes.AsyncEvents.Lookup(in.Code)
	s := &diagnosis.Sighting{
		Severity: diagnosis.Fault, Side: side(in), Suspicion: isOver(in),
		Title: fmt.Sprintf("The %s's queue pair got event %s", side(in), event),
	}
	switch event.Name {
	case "DEVICE_FATAL":
		s.Condition = condition.AdapterRemoved
	case "CQ_ERR", "QP_FATAL", "QP_REQ_ERR", "QP_ACCESS_ERR":
		s.Condition = condition.RPCCompletionError
	default:
		return nil
	}
	return s
}

func largeTransfers(p *diagnosis.Pass) {
	eachIncident(lostLargeTransfer)(p)

	t := p.Host.Trace
	task := longestWait(t)
	if task == nil || has(t, facts.IncidentDrop, facts.IncidentCompletion, facts.IncidentQP) {
		return
	}
	if task.Transmissions > 0 && onlyLargeFails(t, task.Size) {
		reportWait(p, task, largeTitle(t, task.Size, "no reply came to a transfer"))
	}
}

func lostLargeTransfer(t *facts.Trace, in *facts.Incident) *diagnosis.Sighting {
	dropped := in.Kind == facts.IncidentDrop
	unacknowledged := in.Kind == facts.IncidentCompletion && completionOutcome(in).Is(outcome.Unacknowledged)
	linkStayedDown := in.Count == 1 && !in.Reconnected && !in.Recovered
	if !dropped && !unacknowledged || linkStayedDown || !onlyLargeFails(t, in.Payload) {
		return nil
	}
	s := &diagnosis.Sighting{
		Condition: condition.LargeTransfersLost,
		Title:     largeTitle(t, in.Payload, "the connection breaks on transfers"),
		Detail:    "Packet loss under load, as on RoCE without flow control, can look the same in a trace.",
	}
	if dropped && in.Count == 1 {
		s.Confidence = diagnosis.Possible // The server may have restarted.
	}
	return s
}

// onlyLargeFails reports whether nothing as large as this ever got through, though smaller calls did.
func onlyLargeFails(t *facts.Trace, payload int) bool {
	const smallestPathMTU = 1024 // of Ethernet's 1500
	return payload > max(t.Summary.LargestPayload, smallestPathMTU) && t.Summary.Answered > t.Summary.Failed
}

func largeTitle(t *facts.Trace, payload int, how string) string {
	small := "Small calls"
	if passed := t.Summary.LargestPayload; passed >= 256 {
		small = "Calls with up to " + units.Bytes(passed) + " of data"
	}
	return fmt.Sprintf("%s get through, but %s of %s", small, how, units.Bytes(payload))
}

func drops(_ *facts.Trace, in *facts.Incident) *diagnosis.Sighting {
	if in.Kind != facts.IncidentDrop {
		return nil
	}
	verb, severity := "ended", diagnosis.Warning
	if keepsRecurring(in) {
		verb, severity = "keeps ending", diagnosis.Fault
	}
	return &diagnosis.Sighting{
		Condition: condition.RPCReconnects, Severity: severity, Suspicion: isOver(in),
		Title: fmt.Sprintf("The connection to %s %s with calls in flight", peer(in), verb),
	}
}

func transportErrors(t *facts.Trace, in *facts.Incident) *diagnosis.Sighting {
	s := &diagnosis.Sighting{Side: side(in), Suspicion: isOver(in)}
	switch in.Kind {
	case facts.IncidentProtocol:
		s.Condition, s.Title = condition.ProtocolError, fmt.Sprintf("The %s got %s", side(in), in.What)
		s.Side, s.Suspicion = diagnosis.UnknownSide, false
	case facts.IncidentMapping:
		s.Condition, s.Title = condition.DMAMapping, fmt.Sprintf("The %s could not map %s for DMA", side(in), in.What)
	case facts.IncidentPost:
		s.Condition, s.Title = condition.RPCPostFailed, couldNot(in)
		if in.Count == 1 && t.Summary.Failed == 0 {
			s.Severity = noteIfRecovered(in)
		}
	default:
		return nil
	}
	return s
}

func couldNot(in *facts.Incident) string {
	return fmt.Sprintf("The %s could not %s: error %s", side(in), in.What, codes.Errno(in.Code))
}
