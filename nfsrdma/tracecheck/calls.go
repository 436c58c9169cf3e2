package tracecheck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

const traceAgain = "Record the failure with tracepoints:  " +
	"trace-cmd record -e rpcrdma -e sunrpc -e rdma_cma -e nfs -e nfs4 -i COMMAND; trace-cmd report >trace.txt"

// longestWait returns the NFS call that has waited longest, if that is longer than a busy disk explains.
func longestWait(t *facts.Trace) *facts.Task {
	longest := 10 * time.Second
	var found *facts.Task
	for i := range t.Tasks {
		task := &t.Tasks[i]
		// Syslog silently drops lines of a busy rpcdebug, and the reply may be among them.
		mayBeMissed := t.Gaps != nil || task.Overtaken && t.Tracepoints == nil
		if task.Outcome != facts.TaskUnanswered || mayBeMissed || !isNFS(task) {
			continue
		}
		if task.Latency > longest || found == nil && task.Latency == longest {
			found, longest = task, task.Latency
		}
	}
	return found
}

func isNFS(task *facts.Task) bool {
	return slices.Contains([]string{"nfs2", "nfs3", "nfs4"}, task.Program)
}

func reportWait(p *diagnosis.Pass, task *facts.Task, title string) {
	s := &diagnosis.Sighting{
		Title: title, Severity: diagnosis.Fault, Confidence: diagnosis.Possible,
		Evidence: quoteEnd(task), First: task.Start, Last: task.End,
	}
	// With no reply at all, the trace may lack the events that show one.
	if task.Overtaken || p.Host.Trace.Summary.Answered == 0 {
		s.Severity = diagnosis.Warning
	}
	report(p, s)
	suspect(p, task, "It was still waiting when the trace ended")
}

func waitingCalls(p *diagnosis.Pass) {
	t := p.Host.Trace
	if task := longestWait(t); task != nil {
		reportWait(p, task, fmt.Sprintf("%s has had no reply for %s", task.Procedure, units.Duration(task.Latency)))
		return
	}
	// rpcdebug's list of pending tasks shows one moment, so only a task with an error is a finding.
	for i := range t.Tasks {
		task := &t.Tasks[i]
		if task.Queue == "" || task.Outcome != facts.TaskUnanswered || !isNFS(task) {
			continue
		}
		suspect(p, task, "It was pending, in the queue "+task.Queue)
		if task.Steps[len(task.Steps)-1].Failed {
			report(p, &diagnosis.Sighting{
				Title:    "Pending calls have met an error and wait to try again",
				Severity: diagnosis.Warning, Evidence: quoteEnd(task),
			})
		}
	}
}

func failedCalls(_ *facts.Trace, in *facts.Incident) *diagnosis.Sighting {
	if in.Kind != facts.IncidentRPC {
		return nil
	}
	errno := codes.Errno(in.Code)
	s := &diagnosis.Sighting{
		Condition: condition.CallGivenUp, Suspicion: in.Recovered,
		Title: fmt.Sprintf("%s failed with error %s", cmp.Or(in.What, "A call"), errno),
	}
	if errno.Name != "EIO" && errno.Name != "ETIMEDOUT" {
		s.Severity = noteIfRecovered(in)
	}
	return s
}

func completions(p *diagnosis.Pass) {
	t := p.Host.Trace
	if s := t.Summary; s.Completions > 0 && s.FailedCompletions == 0 && !has(t, facts.IncidentDrop) {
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
	for i := range t.Tasks {
		switch task := &t.Tasks[i]; {
		case !isNFS(task):
		case task.Outcome == facts.TaskFailed:
			suspect(p, task, "It failed in the RPC layer or below")
		case task.Transmissions > 1:
			suspect(p, task, "It had to be sent again")
		}
	}
}

func replies(p *diagnosis.Pass) {
	var good []string
	telling := []string{"READ", "WRITE", "COMMIT", "OPEN", "LOOKUP", "GETATTR"}
	for _, counts := range p.Host.Trace.Summary.Procedures {
		succeeded := counts.Answered > counts.Refused+counts.Failed
		if succeeded && slices.Contains(telling, counts.Procedure) && len(good) < 3 {
			good = append(good, counts.Procedure)
		}
	}
	if len(good) > 0 {
		p.Vouch("the server carried out %s", strings.Join(good, ", "))
	} else if n := p.Host.Trace.Summary.GoodResults; n > 0 {
		p.Vouch("%s succeeded", units.Plural(n, "logged operation"))
	}
}
