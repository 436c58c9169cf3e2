package logcheck

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// weighRetry lowers the complaint of a mount command that was typed again, and then mounted the export over RDMA.
func (j judge) weighRetry(w *weight, e *facts.Event) {
	if len(e.Samples) == 0 {
		return
	}
	complaint := e.Samples[len(e.Samples)-1]
	requests := j.Host.Client.Requests
	next := slices.IndexFunc(requests, func(r facts.MountRequest) bool { return precedes(complaint, r.Source) })
	if !strings.Contains(complaint.Text, "mount") || next < 1 || !precedes(requests[next-1].Source, complaint) {
		return
	}
	failed := requests[next-1]
	for i := range j.Host.Mounts {
		m := &j.Host.Mounts[i]
		madeIt := func(r facts.MountRequest) bool {
			return r.Server == m.Server && r.Export == m.Export && precedes(r.Source, m.Source)
		}
		// Another server or export would show only that the fault is not everywhere.
		if m.OverRDMA() && madeIt(failed) && slices.ContainsFunc(requests[next:], madeIt) {
			w.suspicion, w.note, w.evidence = true, "; a later try worked", []facts.Source{m.Source}
		}
	}
}

func precedes(a, b facts.Source) bool { return a.Name == b.Name && a.Line < b.Line }
