// Package processes finds the programs that wait for NFS and those that move data on it. It reads only /proc,
// and there nothing that asks a file system or a process's memory.
package processes

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// Scanner compares each reading of the processes with the one before. Its zero value has made none.
// It survives JSON, so that another worker can make the next reading.
type Scanner struct {
	At time.Time
	// Complete says that the last reading reached every process, so that one which it lacks is new.
	Complete bool
	// Tallies are by process, and Waits by thread.
	Tallies map[int]tally
	Waits   map[int]wait
}

// tally is what a process had done by a reading.
type tally struct {
	Switches uint64 `json:",omitempty"`
	Read     uint64 `json:",omitempty"`
	Written  uint64 `json:",omitempty"`
	// Counted says that Read and Written could be read.
	Counted bool `json:",omitempty"`
	// Kernel marks a kernel thread, which is not read again.
	Kernel bool `json:",omitempty"`
	// Locked marks a process whose files in /proc did not answer. They are left alone until it has run.
	Locked bool `json:",omitempty"`
}

// scan is one reading.
type scan struct {
	earlier, now Scanner
	proc         procFiles
	owners       owners
	moved        []movement
	partial      bool
}

// Scan reads the processes, until ctx ends. Times and rates count from the Scan before.
func (s *Scanner) Scan(ctx context.Context, tree *hosttree.Tree) *facts.Processes {
	r := &scan{earlier: *s, proc: openProc(tree), owners: owners{tree: tree}}
	r.now = Scanner{At: time.Now(), Tallies: make(map[int]tally, len(s.Tallies)), Waits: map[int]wait{}}
	for _, p := range r.proc.census(ctx, s.Tallies) {
		if ctx.Err() != nil {
			break
		}
		r.visit(ctx, &p)
	}
	r.now.Complete = ctx.Err() == nil
	found := &facts.Processes{Busy: r.busiest(ctx)}
	for _, thread := range slices.Sorted(maps.Keys(r.now.Waits)) {
		if w := r.now.Waits[thread]; w.Relevant {
			found.Waiting = append(found.Waiting, w.Task)
		}
	}
	found.Partial = r.partial || !r.now.Complete || tree.Live() && os.Geteuid() != 0
	*s = r.now
	return found
}

// visit reads nothing more of a process that has not run.
func (r *scan) visit(ctx context.Context, p *process) {
	before := r.earlier.Tallies[p.pid]
	now := before
	now.Switches, now.Kernel = p.switches, p.inKernel
	switch {
	case p.inKernel:
	case p.leader.state == 0: // It has ended.
		return
	case before.Locked && now.Switches == before.Switches:
	case len(p.waiting) > 0:
		now = r.visitWaiting(ctx, p, now)
	case p.running || now.Switches != before.Switches || !before.Counted:
		now = r.proc.count(strconv.Itoa(p.pid), now)
	}
	r.partial = r.partial || now.Locked
	r.now.Tallies[p.pid] = now
	r.noteMovement(p.pid, p.leader, now)
}

// visitWaiting looks into the threads that have run since they were last seen to wait.
func (r *scan) visitWaiting(ctx context.Context, p *process, now tally) tally {
	pid, elapsed := p.pid, max(r.now.At.Sub(r.earlier.At), 0)
	for thread, s := range p.waiting {
		before, known := r.earlier.Waits[thread]
		w := before
		if known && before.Task.Switches == s.switches {
			w.Task.Asleep += elapsed
		} else {
			var err error
			w, err = guarded(ctx, r.proc, func(proc procFiles) wait { return proc.wait(pid, thread) })
			if err != nil {
				return lockedBy(err, now)
			}
			w.Task.Switches = s.switches
			if w.Relevant {
				w.Task.Process = r.owners.describe(&r.proc, pid, p.leader)
			}
		}
		if known && before.Call == w.Call {
			w.Task.Waited = before.Task.Waited + elapsed
		}
		if s.killed && w.Task.Waited > 0 {
			w.Task.Kill = facts.KillPending
		}
		r.now.Waits[thread] = w
	}
	counted, err := guarded(ctx, r.proc, func(proc procFiles) tally { return proc.count(strconv.Itoa(pid), now) })
	if err != nil {
		return lockedBy(err, now)
	}
	return counted
}

func lockedBy(err error, t tally) tally {
	_, t.Locked = errors.AsType[*hostfs.BlockedError](err)
	return t
}

// guarded gives up on a read that blocks. All of a process's files but status wait for a lock that it holds
// during exec, where it closes files and so can hang on NFS.
func guarded[T any](ctx context.Context, proc procFiles, read func(procFiles) T) (T, error) {
	proc.buffer = nil // An abandoned read must not share it.
	return hostfs.Within(ctx, hostfs.Dir{}, func(hostfs.Dir) T { return read(proc) })
}

// StillAsleep returns those of tasks that have not run since they were read.
func StillAsleep(tree *hosttree.Tree, tasks []facts.WaitingTask) []facts.WaitingTask {
	proc := openProc(tree)
	return slices.DeleteFunc(slices.Clone(tasks), func(task facts.WaitingTask) bool {
		now, _ := proc.status(dirOf(task))
		return now.state != 'D' || now.switches != task.Switches
	})
}
