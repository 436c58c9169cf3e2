package rpctrace

import (
	"cmp"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// sums counts every task.
type sums struct {
	byProcedure    map[string]*sum
	largestPayload int
}

type sum struct {
	facts.TaskCounts

	timed   int
	latency time.Duration
}

func (all *sums) add(t *task, outcome facts.TaskOutcome) {
	if all.byProcedure == nil {
		all.byProcedure = map[string]*sum{}
	}
	s := all.byProcedure[t.procedure]
	if s == nil {
		s = &sum{}
		all.byProcedure[t.procedure] = s
	}
	one := sum{TaskCounts: facts.TaskCounts{
		Calls: 1, Answered: count(t.answered), Failed: count(outcome == facts.TaskFailed),
		Refused: count(outcome == facts.TaskRefused), Unanswered: count(outcome == facts.TaskUnanswered),
		Resent: count(t.transmissions > 1),
	}}
	if outcome == facts.TaskOK {
		one.Bytes, all.largestPayload = int64(t.moved()), max(all.largestPayload, t.size())
	}
	if t.begun && t.answered {
		one.timed, one.latency, one.MaxLatency = 1, t.latency(), t.latency()
	}
	s.add(&one)
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (s *sum) add(more *sum) {
	s.Calls += more.Calls
	s.Answered += more.Answered
	s.Refused += more.Refused
	s.Failed += more.Failed
	s.Unanswered += more.Unanswered
	s.Resent += more.Resent
	s.Bytes += more.Bytes
	s.timed += more.timed
	s.latency += more.latency
	s.MaxLatency = max(s.MaxLatency, more.MaxLatency)
}

func (s *sum) counts() facts.TaskCounts {
	s.MeanLatency = s.latency / time.Duration(max(s.timed, 1))
	return s.TaskCounts
}

func (all *sums) write(summary *facts.TaskSummary) {
	var total sum
	for procedure, s := range all.byProcedure {
		total.add(s)
		counts := facts.ProcedureCounts{Procedure: procedure, TaskCounts: s.counts()}
		summary.Procedures = append(summary.Procedures, counts)
	}
	slices.SortFunc(summary.Procedures, func(a, b facts.ProcedureCounts) int {
		return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Procedure, b.Procedure))
	})
	summary.TaskCounts, summary.LargestPayload = total.counts(), all.largestPayload
}
