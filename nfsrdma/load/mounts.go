package load

import (
	"context"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/pause"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/mounts"
)

// watchMounts returns the calls that end on each mount. Mounts that share their counters are listed once.
func watchMounts(ctx context.Context, tree *hosttree.Tree, known []facts.Mount, window Window) []facts.Workload {
	underWay := slices.ContainsFunc(known, func(m facts.Mount) bool {
		return slices.ContainsFunc(m.Transports, func(t facts.Transport) bool {
			return t.State != nil && t.State.Calls > 0
		})
	})
	if !underWay && window.Least == 0 {
		return nil
	}
	before, started := mounts.ReadCounters(tree), time.Now()
	var workloads []facts.Workload
	// Calls that are under way get half of the time to end. If none does, they hang, which others report.
	first := window.Least
	if underWay {
		first = window.Most / 2
	}
	for _, until := range []time.Duration{first, window.Most} {
		if !pause.For(ctx, until-time.Since(started)) {
			break
		}
		if workloads = changes(known, before, mounts.ReadCounters(tree), time.Since(started)); workloads == nil {
			break
		}
	}
	return workloads
}

func changes(known []facts.Mount, before, now map[string]facts.Mount, span time.Duration) []facts.Workload {
	var workloads []facts.Workload
	listed := map[string]bool{}
	for _, m := range known {
		if m.Covered || listed[m.DeviceNumber] {
			continue
		}
		listed[m.DeviceNumber] = true
		earlier, later := before[m.MountPoint], now[m.MountPoint]
		nfstext.NoteChanges(&earlier, &later)
		if calls := nfstext.Calls(later.CounterChanges, span); calls != nil {
			workloads = append(workloads,
				facts.Workload{MountPoint: m.MountPoint, Span: span, Calls: calls, Source: later.Source})
		}
	}
	return workloads
}
