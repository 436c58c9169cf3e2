package mounts

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// firstPause is the time to the second reading. Each later pause is twice as long.
const firstPause = 20 * time.Millisecond

// WatchForStalls follows those of mounts that have calls under way, until each has made progress or
// patience has passed. One that made none gets its latest counters and a Stall. It only reads /proc and
// /sys, and returns at once when the mounts are idle.
func WatchForStalls(ctx context.Context, tree *hosttree.Tree, mounts []*facts.Mount, patience time.Duration) {
	watched := slices.DeleteFunc(slices.Clone(mounts), func(m *facts.Mount) bool { return !mayHaveCalls(m) })
	if len(watched) == 0 {
		return
	}
	started := time.Now()
	var latest map[string]*facts.Mount
	var tasks []facts.WaitingTask
	for pause := firstPause; len(watched) > 0 && (latest == nil || time.Since(started) < patience); pause *= 2 {
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(pause, patience-time.Since(started))):
		}
		latest = readAgain(tree)
		watched = slices.DeleteFunc(watched, func(m *facts.Mount) bool {
			later := latest[m.MountPoint]
			return later == nil || later.DeviceNumber != m.DeviceNumber
		})
		quiet := false
		for _, m := range watched {
			nfstext.NoteChanges(m, latest[m.MountPoint])
			quiet = quiet || !callEnded(latest[m.MountPoint])
		}
		// Finding the tasks takes a look at every thread, which mounts that make progress are spared.
		if pause == firstPause && quiet {
			search, cancel := context.WithTimeout(ctx, patience/2)
			tasks = waitingTasks(search, tree)
			cancel()
		}
		tasks = stillWaiting(tree, tasks)
		watched = slices.DeleteFunc(watched, func(m *facts.Mount) bool {
			later := latest[m.MountPoint]
			return len(blockedOn(later, tasks)) == 0 && !slices.ContainsFunc(later.Transports, unanswered)
		})
	}
	for _, m := range watched {
		*m = *latest[m.MountPoint]
		m.Stall = &facts.Stall{Watched: time.Since(started), Tasks: blockedOn(m, tasks)}
	}
}

func readAgain(tree *hosttree.Tree) map[string]*facts.Mount {
	mounts := Observe(tree.Reopen())
	visible := make(map[string]*facts.Mount, len(mounts))
	for i := range mounts {
		if !mounts[i].Covered {
			visible[mounts[i].MountPoint] = &mounts[i]
		}
	}
	return visible
}

// mayHaveCalls is false only for a mount that is known to be idle.
func mayHaveCalls(m *facts.Mount) bool {
	return slices.ContainsFunc(m.Transports, func(t facts.Transport) bool { return t.State == nil || hasWork(t.State) })
}

// hasWork reports whether a connection has calls, or is being made for one.
func hasWork(s *facts.TransportState) bool {
	return s != nil && s.Calls > 0 || inState(s, "CONNECTING")
}

// unanswered reports whether a connection had work at both readings, and no reply between them.
func unanswered(t facts.Transport) bool {
	return hasWork(t.EarlierState) && hasWork(t.State) && t.CounterChanges["recvs"] == 0
}

// upkeep are the calls that the kernel makes for all mounts of a server, and counts for each.
var upkeep = []string{"NULL", "RENEW", "SEQUENCE", "BIND_CONN_TO_SESSION"}

// callEnded reports whether a call of the mount's own ended between two readings.
func callEnded(m *facts.Mount) bool {
	for counter, rise := range m.CounterChanges {
		operation, counts := strings.CutSuffix(counter, ".ops")
		if counts && rise > 0 && !slices.Contains(upkeep, operation) {
			return true
		}
	}
	return false
}

// blockedOn returns the tasks that wait for a mount on which no call has ended. A task whose mount is
// unknown counts only if no reply came either, on a connection that may lack some.
func blockedOn(m *facts.Mount, tasks []facts.WaitingTask) []facts.WaitingTask {
	if callEnded(m) {
		return nil
	}
	silent := slices.ContainsFunc(m.Transports, func(t facts.Transport) bool {
		if t.State != nil {
			return unanswered(t)
		}
		return t.CounterChanges["recvs"] == 0 && t.Counters["sends"] > t.Counters["recvs"]
	})
	return slices.DeleteFunc(slices.Clone(tasks), func(task facts.WaitingTask) bool {
		if task.DeviceNumber == "" {
			return !silent
		}
		return task.DeviceNumber != m.DeviceNumber
	})
}
