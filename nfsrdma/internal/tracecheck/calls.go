package tracecheck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

const traceAgain = "Record the failure with tracepoints:  trace-cmd record -e rpcrdma -e sunrpc -e rdma_cma -e nfs -e nfs4 COMMAND; trace-cmd report >trace.txt"

func callChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		For: condition.CallsWaiting, Weight: diagnosis.Weight{Severity: diagnosis.Fault, Confidence: diagnosis.Possible},
		Run: unanswered,
	}, {
		For: condition.CallGivenUp,
		Run: ofIncidents(callFailed),
	}, {
		For: condition.TrafficRoutine,
		Run: completions,
	}, {
		For: condition.RPCRoutine,
		Run: calls,
	}, {
		For: condition.NFSRoutine,
		Run: replies,
	}}
}

// longestWait returns the NFS call that has waited longest, if that is longer than a busy disk explains.
func longestWait(t *facts.Trace) *facts.Task {
	const patience = 10 * time.Second
	var longest *facts.Task
	for i := range t.Tasks {
		task := &t.Tasks[i]
		// Syslog drops lines of a busy rpcdebug without a word, and the reply may be among them.
		mayBeMissed := t.Gaps != nil || task.Overtaken && t.Tracepoints == nil
		if task.Outcome == facts.TaskUnanswered && task.Latency >= patience && !mayBeMissed && isNFS(task) &&
			(longest == nil || task.Latency > longest.Latency) {
			longest = task
		}
	}
	return longest
}

func isNFS(task *facts.Task) bool {
	return slices.Contains([]string{"nfs2", "nfs3", "nfs4"}, task.Program)
}

func waitFinding(p *diagnosis.Pass, task *facts.Task) diagnosis.Sighting {
	f := diagnosis.Sighting{
		Title:    fmt.Sprintf("%s has had no reply for %s", task.Procedure, units.Duration(task.Latency)),
		Evidence: quoteEnd(task), First: task.Start, Last: task.End,
	}
	// With no reply at all, the trace may lack the events that show one.
	if task.Overtaken || p.Host.Trace.Summary.Answered == 0 {
		f.Severity = diagnosis.Warning
	}
	if weigh(p, &f); f.Severity != diagnosis.Info {
		p.Suspect(task, "It was still waiting when the trace ended")
	}
	return f
}

func unanswered(p *diagnosis.Pass) {
	t := p.Host.Trace
	if task := longestWait(t); task != nil {
		p.Report(waitFinding(p, task))
		return
	}
	// The list of pending tasks is one moment: only a call that has no connection is remarkable in it.
	for i := range t.Tasks {
		task := &t.Tasks[i]
		if task.Queue == "" || task.Outcome != facts.TaskUnanswered || !isNFS(task) {
			continue
		}
		p.Suspect(task, "It was pending, in the queue "+task.Queue)
		if task.Steps[len(task.Steps)-1].Failed {
			f := diagnosis.Sighting{Title: "Pending calls have met an error and wait to try again", Severity: diagnosis.Warning, Evidence: quoteEnd(task)}
			weigh(p, &f)
			p.Report(f)
		}
	}
}

func callFailed(_ *facts.Trace, in *facts.Incident) diagnosis.Sighting {
	if in.Kind != facts.IncidentRPC {
		return notMine
	}
	errno := codes.Errno(in.Code)
	f := diagnosis.Sighting{Title: fmt.Sprintf("%s failed with error %s", cmp.Or(in.What, "A call"), errno), Suspicion: in.Recovered}
	if errno.Name != "EIO" && errno.Name != "ETIMEDOUT" {
		f.Severity = noteIfRecovered(in)
	}
	return f
}

func completions(p *diagnosis.Pass) {
	t := p.Host.Trace
	if s := t.Summary; s.Completions > 0 && s.FailedCompletions == 0 && find(t, facts.IncidentDrop) == nil {
		p.Vouch("%s traced, none failed", units.Plural(s.Completions, "completion"))
	}
}

func calls(p *diagnosis.Pass) {
	t := p.Host.Trace
	switch s := t.Summary; {
	case s.Answered > 0 && t.OverRDMA:
		p.Vouch("%s of %s answered over RDMA", units.Count(s.Answered), units.Plural(s.Calls, "traced call"))
	case p.Host.Run != nil: // The tests speak for this layer.
	case s.Answered > 0:
		p.Skip("the trace does not show that its calls went over RDMA; enable the rpcrdma events too")
	case t.Tracepoints == nil && t.OldTransport == nil && !t.OverRDMA:
		p.Skip("this rpcdebug log follows no call to its end, and since Linux 5.10 none can. %s", traceAgain)
	default:
		p.Skip("the trace follows no call to its end. %s", traceAgain)
	}
	if p.Proven(diagnosis.Reading) {
		return
	}
	for i := range t.Tasks {
		switch task := &t.Tasks[i]; {
		case !isNFS(task):
		case task.Outcome == facts.TaskFailed:
			p.Suspect(task, "It failed in the RPC layer or below")
		case task.Transmissions > 1:
			p.Suspect(task, "It had to be sent again")
		}
	}
}

func replies(p *diagnosis.Pass) {
	var good []string
	for _, procedure := range p.Host.Trace.Summary.Procedures {
		if slices.Contains([]string{"READ", "WRITE", "COMMIT", "OPEN", "LOOKUP", "GETATTR"}, procedure.Procedure) && procedure.Answered > procedure.Refused+procedure.Failed && len(good) < 3 {
			good = append(good, procedure.Procedure)
		}
	}
	if len(good) > 0 {
		p.Vouch("the server carried out %s", strings.Join(good, ", "))
	} else if n := p.Host.Trace.Summary.GoodResults; n > 0 {
		p.Vouch("%s succeeded", units.Plural(n, "logged operation"))
	}
}
