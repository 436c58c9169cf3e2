package rpctrace

import (
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// How many tasks a host keeps.
const (
	firstTasks     = 60
	lastTasks      = recentTasks
	abnormalOfKind = 3
	abnormalTasks  = 60
	// mostKept is for all hosts together.
	mostKept = 2048
)

// timeline holds the tasks that the report may show.
type timeline struct {
	tasks                 []keptTask
	first, last, abnormal int
	ofKind                map[kindOfTask]int
	// The checks rely on these four, so no bound applies to them. retrying is an NFS call that a list of
	// pending tasks showed with an error.
	largestRead, slowest, longestWait, retrying keptTask
}

type keptTask struct {
	order int
	facts.Task
}

type kindOfTask struct {
	outcome facts.TaskOutcome
	status  int
	resent  bool
}

func (s *builder) keep(t *task, outcome facts.TaskOutcome, last bool) {
	k := &s.kept
	kept := func() keptTask {
		f := t.fact(outcome)
		f.Overtaken = outcome == facts.TaskUnanswered && s.lastAnswered > t.order
		return keptTask{t.order, f}
	}
	if outcome == facts.TaskOK && t.chunks[writeChunk].returned > k.largestRead.Payload && t.procedure == "READ" {
		k.largestRead = kept()
	}
	if t.answered && t.latency() > k.slowest.Latency {
		k.slowest = kept()
	}
	if outcome == facts.TaskUnanswered && t.isNFS() && t.program != "" {
		if t.latency() > k.longestWait.Latency {
			k.longestWait = kept()
		}
		if t.queue != "" && k.retrying.order == 0 && t.steps[len(t.steps)-1].failed() {
			k.retrying = kept()
		}
	}
	kind := kindOfTask{outcome, t.status, t.transmissions > 1 || t.cutBy != nil}
	if s.pool.kept < mostKept && k.reserve(kind, last && t.order > s.started-lastTasks) {
		s.pool.kept++
		k.tasks = append(k.tasks, kept())
	}
}

// reserve takes a place for such a task, and reports whether there was one.
func (k *timeline) reserve(kind kindOfTask, last bool) bool {
	switch {
	case kind != kindOfTask{outcome: facts.TaskOK} && k.abnormal < abnormalTasks && k.ofKind[kind] < abnormalOfKind:
		if k.ofKind == nil {
			k.ofKind = map[kindOfTask]int{}
		}
		k.ofKind[kind]++
		k.abnormal++
	case k.first < firstTasks:
		k.first++
	case last && k.last < 2*lastTasks: // Both ends may be in one paste.
		k.last++
	default:
		return false
	}
	return true
}

func (k *timeline) inOrder() []facts.Task {
	all := slices.Concat(k.tasks, []keptTask{k.largestRead, k.slowest, k.longestWait, k.retrying})
	slices.SortFunc(all, func(a, b keptTask) int { return cmp.Compare(a.order, b.order) })
	var tasks []facts.Task
	previous := 0
	for _, t := range all {
		if t.order != previous {
			tasks, previous = append(tasks, t.Task), t.order
		}
	}
	return tasks
}
