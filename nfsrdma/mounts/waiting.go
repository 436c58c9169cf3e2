package mounts

import (
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// leastStall is the shortest wait that says more than that a server is busy.
const leastStall = 2 * time.Second

func checkWaitingCalls(p *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	if m.Stall != nil && m.Stall.Watched < leastStall {
		if p.Proven(diagnosis.Reading) {
			return nil // The read has answered the question.
		}
		p.CannotTell("Calls on "+name(m)+" are waiting, and the run was too short to tell whether they hang",
			"Raise --timeout")
		return nil
	}
	if m.Stall != nil {
		return stalled(m)
	}
	const patience = 10 // seconds
	for _, t := range m.Transports {
		if !unanswered(t) {
			continue
		}
		f := &diagnosis.Sighting{Evidence: []facts.Source{t.State.Source, t.Source}}
		switch {
		case cannotConnect(t):
			f.Title = "The kernel has lost its connection to " + peerOf(t, serverOf(m)) +
				" and is trying to make a new one"
		case t.Counters["idle_time"] >= patience:
			f.Title = "Calls to " + peerOf(t, serverOf(m)) + " are waiting, and no answer has come lately"
			f.Confidence = diagnosis.Possible
		default:
			continue
		}
		return f
	}
	return nil
}

func cannotConnect(t facts.Transport) bool {
	return !inState(t.State, "CONNECTED") && !inState(t.EarlierState, "CONNECTED")
}

// stalled is a warning while the connection stands, since a server's disk can hold a call up for seconds.
func stalled(m *facts.Mount) *diagnosis.Sighting {
	f := &diagnosis.Sighting{}
	watched := units.Duration(m.Stall.Watched.Round(time.Second))
	f.Title = fmt.Sprintf("%s hangs: its calls to %s got no answer in %s", name(m), serverOf(m), watched)
	for _, t := range m.Transports {
		if !unanswered(t) {
			continue
		}
		f.Evidence = append(f.Evidence, t.State.Source, t.Source)
		if cannotConnect(t) {
			f.Title = fmt.Sprintf("%s hangs: it has no connection to %s, and could not make one in %s",
				name(m), peerOf(t, serverOf(m)), watched)
			f.Severity = diagnosis.Fault
		}
	}

	tasks := m.Stall.Tasks
	if len(tasks) > 0 {
		f.Title += fmt.Sprintf("; %s blocked", units.Plural(len(tasks), "task"))
	}
	located := slices.ContainsFunc(tasks, func(task facts.WaitingTask) bool { return task.DeviceNumber != "" })
	if f.Evidence == nil && !located {
		f.Confidence = diagnosis.Possible // The tasks may wait for another mount.
	}
	for _, task := range tasks[:min(len(tasks), mostFindings)] {
		f.Evidence = append(f.Evidence, task.Source)
	}
	return f
}
