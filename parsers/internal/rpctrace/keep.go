package rpctrace

import (
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// How many tasks a host keeps.
const (
	firstTasks     = 60
	lastTasks      = lingering
	troubledOfKind = 3
	troubledTasks  = 60
	// mostKept is for all hosts together.
	mostKept = 2048
)

// shelf holds the tasks that the report may show.
type shelf struct {
	tasks                 []keptTask
	first, last, troubled int
	ofKind                map[kindOfTask]int
	largestRead, slowest  keptTask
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

func (s *story) keep(t *task, outcome facts.TaskOutcome, last bool) {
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
	if s.pool.kept < mostKept && k.hasRoom(kindOfTask{outcome, t.status, t.transmissions > 1 || t.cutBy != nil}, last && t.order > s.started-lastTasks) {
		s.pool.kept++
		k.tasks = append(k.tasks, kept())
	}
}

// hasRoom takes a place on the shelf if there is one for such a task.
func (k *shelf) hasRoom(kind kindOfTask, last bool) bool {
	switch {
	case kind != kindOfTask{outcome: facts.TaskOK} && k.troubled < troubledTasks && k.ofKind[kind] < troubledOfKind:
		if k.ofKind == nil {
			k.ofKind = map[kindOfTask]int{}
		}
		k.ofKind[kind]++
		k.troubled++
	case k.first < firstTasks:
		k.first++
	case last && k.last < 2*lastTasks: // Both ends may be in one paste.
		k.last++
	default:
		return false
	}
	return true
}

func (k *shelf) inOrder() []facts.Task {
	all := append(k.tasks, k.largestRead, k.slowest) //nolint:gocritic // the shelf is not used again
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
