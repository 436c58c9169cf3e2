package mounts

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/pause"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/processes"
)

// Patience is the time in which a server that is only busy answers some call.
const Patience = 5 * time.Second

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
	for gap := firstPause; len(watched) > 0 && (latest == nil || time.Since(started) < patience); gap *= 2 {
		if !pause.For(ctx, min(gap, patience-time.Since(started))) {
			return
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
		if gap == firstPause && quiet {
			search, cancel := context.WithTimeout(ctx, patience/2)
			tasks = new(processes.Scanner).Scan(search, tree).Waiting
			cancel()
		}
		tasks = processes.StillAsleep(tree, tasks)
		watched = slices.DeleteFunc(watched, func(m *facts.Mount) bool {
			return !standsStill(latest[m.MountPoint], tasks)
		})
	}
	for _, m := range watched {
		*m = *latest[m.MountPoint]
		m.Stall = &facts.Stall{Watched: time.Since(started), Tasks: blockedOn(m, tasks)}
	}
}

// Stalls follows the mounts through the samples of a watch. It holds since when each has stood still.
type Stalls map[string]time.Time

// Note gives a Stall to those of mounts that have stood still for Patience. Their changes are those since
// the last call, and waiting is the latest reading of the tasks.
func (s *Stalls) Note(mounts []*facts.Mount, waiting []facts.WaitingTask) {
	asleep := slices.DeleteFunc(slices.Clone(waiting), func(task facts.WaitingTask) bool { return task.Asleep == 0 })
	now, still := time.Now(), Stalls{}
	for _, m := range mounts {
		if m.CounterChanges == nil || !standsStill(m, asleep) {
			continue
		}
		since := cmp.Or((*s)[m.DeviceNumber], now)
		if _, noted := still[m.DeviceNumber]; now.Sub(since) >= Patience {
			m.Stall = &facts.Stall{Watched: now.Sub(since)}
			if !noted { // Hundreds of mounts can share a file system, and thousands of tasks wait for it.
				m.Stall.Tasks = blockedOn(m, asleep)
			}
		}
		still[m.DeviceNumber] = since
	}
	*s = still
}

func standsStill(m *facts.Mount, asleep []facts.WaitingTask) bool {
	return slices.ContainsFunc(m.Transports, unanswered) || len(blockedOn(m, asleep)) > 0
}

// Active reports whether a mount has calls under way, or ended some since the reading before.
func Active(m *facts.Mount) bool { return mayHaveCalls(m) || callEnded(m) }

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

// silent reports whether no reply came between two readings, on a connection that may lack some.
func silent(m *facts.Mount) bool {
	return slices.ContainsFunc(m.Transports, func(t facts.Transport) bool {
		if t.State != nil {
			return unanswered(t)
		}
		return t.CounterChanges != nil && t.CounterChanges["recvs"] == 0 && t.Counters["sends"] > t.Counters["recvs"]
	})
}

// blockedOn returns the tasks that wait for a mount on which no call has ended. A task whose mount is
// unknown counts only if the mount is silent too.
func blockedOn(m *facts.Mount, tasks []facts.WaitingTask) (blocked []facts.WaitingTask) {
	if len(tasks) == 0 || callEnded(m) {
		return nil
	}
	isSilent := silent(m)
	for i := range tasks {
		task := &tasks[i]
		if task.DeviceNumber == m.DeviceNumber || task.DeviceNumber == "" && isSilent && !task.MayBeLocal {
			blocked = append(blocked, *task)
		}
	}
	return blocked
}
