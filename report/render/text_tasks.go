package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

func (t *textReport) traces() {
	for i := range t.report.Traces {
		trace := &t.report.Traces[i]
		title := "Traced calls"
		if trace.Host != "" && len(t.report.Traces) > 1 {
			title += " on " + trace.Host
		}
		t.indented(0, bold, title+": "+describeCalls(&trace.Summary))
		t.procedures(trace.Summary.Procedures)
		t.gap()
		if len(trace.Timeline) > 0 {
			t.timeline(trace)
		} else {
			t.suspects(trace.Suspects)
		}
	}
}

// describeCalls writes "34 in 1.2 s; 33 answered, 1 unanswered; 61 completions, none failed".
func describeCalls(s *facts.TaskSummary) string {
	text := units.Count(s.Calls)
	if span, _ := s.Last.Sub(s.First); span > 0 {
		text += " in " + units.Duration(span)
	}
	text += "; " + units.Count(s.Answered) + " answered" + countOf(s.Refused, " of them with an NFS error") +
		countOf(s.Failed, " failed") + countOf(s.Unanswered, " still waiting") + countOf(s.Resent, " sent again")
	if s.Completions+s.FailedCompletions+s.Flushed > 0 {
		text += "; completions: " + units.Count(s.Completions) + " good" +
			cmp.Or(countOf(s.FailedCompletions, " failed"), ", none failed") + countOf(s.Flushed, " flushed")
	}
	return text
}

func countOf(n int, what string) string {
	if n == 0 {
		return ""
	}
	return ", " + units.Count(n) + what
}

func (t *textReport) procedures(all []facts.ProcedureCounts) {
	shown := t.brief(len(all))
	var rows [][]string
	for _, p := range all[:shown] {
		data := "-"
		if p.Bytes > 0 {
			data = units.About(p.Bytes)
		}
		rows = append(rows, []string{
			cmp.Or(p.Procedure, "?"), units.Count(p.Calls), units.Count(p.Refused +
				p.Failed), data, latency(p.MeanLatency), latency(p.MaxLatency),
		})
	}
	t.grid([]string{"procedure", "calls", "errors", "data", "mean", "slowest"}, rows)
	t.more(2, len(all)-shown, "procedures")
}

func latency(d time.Duration) string {
	if d <= 0 {
		return "-"
	}
	return units.Duration(d)
}

// suspects tells the first one's story, and gives the others a line each.
func (t *textReport) suspects(all []diagnosis.Suspect) {
	shown := t.brief(len(all))
	for i := range all[:shown] {
		t.task(&all[i].Task, all[i].Why, i == 0 || t.Verbose)
	}
	t.more(0, len(all)-shown, "suspect tasks")
	t.gap()
}

func (t *textReport) timeline(trace *diagnosis.Trace) {
	for i := range trace.Timeline {
		task, why := &trace.Timeline[i], ""
		if at := slices.IndexFunc(trace.Suspects, func(s diagnosis.Suspect) bool { return s.Is(task) }); at >= 0 {
			why = trace.Suspects[at].Why
		}
		t.task(task, why, true)
	}
	if omitted := trace.Summary.Calls - len(trace.Timeline); omitted > 0 {
		t.indented(0, faint, fmt.Sprintf("%s more tasks are counted above and not shown", units.Count(omitted)))
	}
	t.gap()
}

func (t *textReport) task(task *facts.Task, why string, withSteps bool) {
	lead, look := "", plain
	if why != "" {
		lead, look = "Suspect: ", yellow
	}
	t.hang(t.paint(look, lead), len(lead), plain, describeTask(task))
	if why != "" && withSteps {
		t.indented(len(lead), plain, why)
	}
	if !withSteps {
		return
	}
	places, placeWidth := make([]string, len(task.Steps)), 0
	for i, step := range task.Steps {
		places[i] = Safe(path.Base(place(step.Source)))
		placeWidth = max(placeWidth, width(places[i]))
	}
	for i, step := range task.Steps {
		if task.OmittedSteps > 0 && i == len(task.Steps)/2 {
			t.indented(2, faint, fmt.Sprintf("(%s steps left out)", units.Count(task.OmittedSteps)))
		}
		offset, look := "", plain
		if step.After > 0 {
			offset = "+" + units.Duration(step.After)
		}
		if step.Failed {
			look = red
		}
		lead := "  " + pad(places[i], placeWidth) + "  " + pad(offset, 10) + " "
		t.hang(t.paint(faint, lead), width(lead), look, step.What)
	}
}

// describeTask writes "task 111 nfs4 READ, xid 0xe0ed959b, at 12.500 s after boot: ok in 249 µs, 4,096 bytes of data".
func describeTask(task *facts.Task) string {
	name := fmt.Sprint("task ", task.ID)
	if task.Role == facts.RoleServer {
		name = "request"
	}
	text := strings.Join(strings.Fields(name+" "+task.Program+" "+task.Procedure), " ")
	if task.XID != 0 {
		text += fmt.Sprintf(", xid 0x%08x", task.XID)
	}
	if !task.Start.IsZero() {
		text += ", at " + task.Start.String()
	}
	text += ": " + describeOutcome(task)
	if task.Latency > 0 {
		text += " after " + units.Duration(task.Latency)
	}
	if task.Payload > 0 {
		text += ", " + units.Bytes(task.Payload) + " of data"
	}
	return text
}

func describeOutcome(task *facts.Task) string {
	outcome := string(task.Outcome)
	if task.Outcome == facts.TaskUnknown {
		outcome = "ended"
		if task.Status == 0 {
			return "last seen"
		}
	}
	if task.Status != 0 {
		outcome += " with " + cmp.Or(codes.Status(task.Status).Name, fmt.Sprint("status ", task.Status))
	}
	return outcome
}
