package tracecheck

import (
	"fmt"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// afterLoss is what a connection that breaks leads to.
func afterLoss(more ...string) []string {
	return afterConnects(append(more, "rpc.trace-post-failed")...)
}

func transferChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		For: condition.LargeTransfersLost,
		Run: largeLost,
	}, {
		For: condition.RetryExceeded, Weight: diagnosis.Weight{Side: diagnosis.Fabric},
		Run: ofIncidents(unacknowledged),
	}, {
		For: condition.RPCCompletionError,
		Run: ofIncidents(completionError),
	}, {
		For: condition.RPCReconnects,
		Run: ofIncidents(reconnects),
	}}
}

// failure sorts failed completions and queue pair events by where their cause lies.
type failure int

const (
	noFailure failure = iota
	deviceFailure
	lostMessage
	refusedWork
)

func failureOf(in *facts.Incident) failure {
	switch in.Kind {
	case facts.IncidentCompletion:
		switch codes.Completion(in.Code).Name {
		case "RETRY_EXC_ERR":
			return lostMessage
		case "FATAL_ERR", "RESP_TIMEOUT_ERR", "GENERAL_ERR":
			return deviceFailure
		}
		return refusedWork
	case facts.IncidentQP:
		switch codes.AsyncEvents.Lookup(in.Code).Name {
		case "DEVICE_FATAL":
			return deviceFailure
		case "CQ_ERR", "QP_FATAL", "QP_REQ_ERR", "QP_ACCESS_ERR":
			return refusedWork
		}
	default:
	}
	return noFailure
}

func describeFailure(in *facts.Incident) string {
	if in.Kind == facts.IncidentQP {
		return fmt.Sprintf("The %s's queue pair got event %s", side(in), codes.AsyncEvents.Lookup(in.Code))
	}
	title := fmt.Sprintf("The %s's %s failed with status %s", side(in), in.What, codes.Completion(in.Code))
	if in.Status != 0 {
		title += fmt.Sprintf(", vendor syndrome %#x", in.Status)
	}
	return title
}

// persists says that an incident came back too often to be over, whatever the trace's last lines show.
func persists(in *facts.Incident) bool {
	// Both are well short of the idle timer's one close in five minutes.
	const often, apart = 3, 4 * time.Minute
	span, _ := in.Last.Sub(in.First)
	return in.Count >= often && span < apart*time.Duration(in.Count-1)
}

func over(in *facts.Incident) bool { return in.Recovered && !persists(in) }

func unacknowledged(_ *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if failureOf(in) != lostMessage {
		return notMine
	}
	return diagnosis.Sighting{Title: describeFailure(in), Suspicion: over(in)}
}

func completionError(_ *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if failureOf(in) != refusedWork {
		return notMine
	}
	f := diagnosis.Sighting{Title: describeFailure(in), Suspicion: over(in), Side: side(in)}
	if in.Kind == facts.IncidentCompletion {
		e := codes.Completion(in.Code)
		f.Explanation = withCause("The connection ended with this error; the flushes after it are effects.", e)
		if !strings.HasPrefix(e.Name, "LOC_") && e.Name != "MW_BIND_ERR" {
			f.Side = diagnosis.UnknownSide
		}
	}
	return f
}

// onlyLargeFails says that nothing as large as this ever got through, though smaller calls did.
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

func largeLost(p *diagnosis.Pass) {
	ofIncidents(func(t *facts.Trace, in *facts.Incident) diagnosis.Sighting {
		// A link that is simply down carries nothing afterwards.
		lost := in.Kind == facts.IncidentDrop || failureOf(in) == lostMessage
		if !lost || in.Count == 1 && !in.Reconnected && !in.Recovered || !onlyLargeFails(t, in.Payload) {
			return notMine
		}
		f := diagnosis.Sighting{Title: largeTitle(t, in.Payload, "the connection breaks on transfers")}
		if in.Kind == facts.IncidentDrop && in.Count == 1 {
			f.Confidence = diagnosis.Possible // The server may have restarted.
		}
		return f
	})(p)

	t := p.Host.Trace
	if task := longestWait(t); find(t, facts.IncidentDrop, facts.IncidentCompletion, facts.IncidentQP) == nil && task != nil && task.Transmissions > 0 && onlyLargeFails(t, task.Size) {
		f := waitFinding(p, task)
		f.Title, f.Confidence = largeTitle(t, task.Size, "no reply came to a transfer"), diagnosis.Possible
		p.Report(f)
	}
}

func reconnects(_ *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if in.Kind != facts.IncidentDrop {
		return notMine
	}
	f := diagnosis.Sighting{Title: "The connection to " + peer(in) + " ended with calls in flight", Suspicion: over(in)}
	if persists(in) {
		f.Title = "The connection to " + peer(in) + " keeps ending with calls in flight"
	} else {
		f.Severity = diagnosis.Warning
	}
	return f
}
