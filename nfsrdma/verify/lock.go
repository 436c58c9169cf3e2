package verify

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/writelock"
)

// A write that hangs holds a thread of the server until it is answered. This file keeps that to one thread,
// however many mounts and runs there are.

const (
	scratchPrefix = ".nfsrdma-doctor-"
	// recordLifetime ends the wait for a call whose answer left no trace, such as one that the server refused.
	recordLifetime = 24 * time.Hour
	// lookTime bounds the look at an earlier run's file, which may lie on a mount that is dead.
	lookTime = 2 * time.Second
	lockPoll = 20 * time.Millisecond
)

// beginWriting takes the server's lock, and removes what an earlier run left. If this run must not write, it says why.
func (e *engine) beginWriting(device string) (whyNot string, err error) {
	e.lock, err = e.waitForLock(device)
	switch {
	case errors.Is(err, errOver):
		return "", err
	case errors.Is(err, writelock.ErrBusy):
		return "another run is writing to the same storage", nil
	case err != nil:
		return fmt.Sprintf("the lock that keeps runs from writing at once cannot be taken (%v)", err), nil
	}

	earlier := e.lock.Load()
	e.result.Unanswered = e.unanswered(earlier)
	if e.result.Unanswered != nil {
		e.releaseLock()
		return "an earlier run's write has had no answer yet", nil
	}
	return "", e.removeLeftover(earlier)
}

func (e *engine) waitForLock(device string) (*writelock.Lock, error) {
	directory, err := e.lockDirectory()
	if err != nil {
		return nil, err
	}
	storage := "device-" + device
	if e.target.Address.IsValid() {
		storage = e.target.Address.String()
	} else if e.target.Mount != nil {
		storage = url.PathEscape(e.target.Server)
	}
	started, until := time.Now(), e.clock.share(2)
	for {
		lock, err := writelock.Try(directory, storage)
		// A holder that has been stopped, or is stuck in the kernel, would be waited for without end.
		idle := min(time.Since(started), time.Since(writelock.LastActive(directory, storage)))
		if !errors.Is(err, writelock.ErrBusy) || past(until) || idle > 2*e.clock.step {
			return lock, err
		}
		if err := e.mayCall(); err != nil {
			return nil, err
		}
		e.result.Progress = facts.Progress{Activity: "waiting for another run to finish writing"}
		e.advance(0)
		time.Sleep(lockPoll)
	}
}

// unanswered returns the call that an earlier run left open, unless it has been answered since.
func (e *engine) unanswered(earlier writelock.Record) *facts.UnansweredWrite {
	waited := time.Since(earlier.Sent)
	if earlier.Open == nil || waited > recordLifetime {
		return nil
	}
	write := &facts.UnansweredWrite{
		Call: earlier.Open.Call, File: earlier.File, MountPoint: earlier.MountPoint, Export: earlier.Export,
		Waited: waited, Record: e.lock.Path(),
	}
	mount, reachable := e.mountOf(earlier)
	if mount != nil && earlier.Completed != nil {
		mountedAgain := mount.Age != nil && time.Duration(*mount.Age+1)*time.Second < waited
		write.InFlight = !mountedAgain && completed(mount.Counters, write.Call) == *earlier.Completed
	}
	if reachable && !write.InFlight && tookEffect(earlier) {
		return nil
	}
	return write
}

// mountOf finds the mount that a record's file was written through, and reports whether its path still leads there.
func (e *engine) mountOf(record writelock.Record) (mount *facts.Mount, reachable bool) {
	if record.MountPoint == "" || e.Mounts == nil {
		return nil, true
	}
	mounts := e.Mounts()
	i := slices.IndexFunc(mounts, func(m facts.Mount) bool {
		return m.MountPoint == record.MountPoint && m.Export == record.Export && !m.Covered
	})
	if i < 0 {
		return nil, false
	}
	return &mounts[i], true
}

// completed counts the mount's finished calls of the kinds that a system call may be waiting for.
func completed(counters facts.Counters, call facts.Call) uint64 {
	switch call {
	case facts.CallCreate:
		return counters["OPEN.ops"] + counters["CREATE.ops"] + counters["SETATTR.ops"]
	case facts.CallRemove:
		return counters["REMOVE.ops"] + counters["RENAME.ops"]
	}
	return counters["WRITE.ops"] + counters["COMMIT.ops"]
}

// tookEffect reports whether the file system shows that it has taken the record's open call, or a later change.
// It asks only for attributes, which a frozen file system still gives.
func tookEffect(record writelock.Record) bool {
	look := launch(facts.Operation{}, func() (bool, error) {
		directory, err := statFresh(filepath.Dir(record.File))
		if err != nil {
			return isGone(err), nil
		}
		if record.Open.Call == facts.CallCreate && !directory.changed.Equal(record.DirectoryChanged) {
			return true, nil
		}
		file, err := statFresh(record.File)
		switch record.Open.Call {
		case facts.CallCreate:
			return err == nil, nil
		case facts.CallWrite:
			return isGone(err) || err == nil && file.size >= record.Open.Offset+int64(record.Open.Length), nil
		}
		return isGone(err), nil
	})
	select {
	case <-look.done:
		return look.value
	case <-time.After(lookTime):
		return false
	}
}

func isGone(err error) bool { return errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ESTALE) }

func (e *engine) removeLeftover(earlier writelock.Record) error {
	_, reachable := e.mountOf(earlier)
	if !reachable || !earlier.Scratch || !strings.HasPrefix(filepath.Base(earlier.File), scratchPrefix) {
		return nil
	}
	e.record, e.result.LeftFile = earlier, earlier.File
	return e.removeOwnFile()
}

// modify is call for one that changes the file system. The lock's record names it for as long as it is out.
func modify[T any](e *engine, operation facts.Operation, do func() (T, error)) (outcome[T], error) {
	if err := e.mayCall(); err != nil {
		return outcome[T]{}, err
	}
	e.record.Open, e.record.Sent, e.record.Completed = &operation, time.Now(), nil
	if err := e.lock.Store(e.record); err != nil {
		e.record.Open = nil
		return outcome[T]{}, e.decline(fmt.Sprintf("cannot note the write in %s: %v", e.lock.Path(), err))
	}
	done, err := await(e, launch(operation, do))
	if err == nil {
		e.record.Open = nil
		_ = e.lock.Store(e.record) // If this fails, the next run sees that the call took effect.
	}
	return done, err
}

// endWriting leaves the next run a record of what is unfinished.
func (e *engine) endWriting() {
	if e.lock == nil {
		return
	}
	defer e.releaseLock()
	if open := e.record.Open; open != nil {
		// The count comes first: a call that is still out afterwards is not in it.
		mount, _ := e.mountOf(e.record)
		gaveUp := e.result.Hang != nil && e.result.Hang.Errno != 0
		switch settled := e.settled(); {
		case settled && !gaveUp, !e.mayHoldThread():
			e.record.Open = nil
		case !settled && mount != nil:
			e.record.Completed = new(completed(mount.Counters, open.Call))
		}
	}
	if e.record.Open == nil && e.result.LeftFile == "" {
		e.record = writelock.Record{}
	}
	_ = e.lock.Store(e.record) // If this fails, the record from before the call stands.
}

// mayHoldThread is false for a hang in which the server put the call off, or could not be reached at all.
func (e *engine) mayHoldThread() bool {
	hang := e.result.Hang
	if hang == nil {
		return true
	}
	unreachable := func(r facts.Reading) bool { return r.Failure != nil && r.Failure.Connecting }
	// A server that never took TCP says nothing by refusing it now.
	probe := e.probe()
	tookTCP := probe == nil || probe.ExportOverTCP != nil && probe.ExportOverTCP.Failure == nil
	// Other programs' calls fail too, and a call that is sent again after a reconnect is put off behind its first try.
	changes, operation := e.result.MountChanges, hang.Call.NFSOperation()
	allPutOff := e.result.Deferred() && changes[operation+".ops"] <= changes[operation+".errors"] &&
		changes["connect_count"] == 0
	return !allPutOff && (!tookTCP || !unreachable(hang.TCP)) && !unreachable(hang.RDMA)
}

func (e *engine) releaseLock() {
	e.lock.Release()
	e.lock = nil
}
