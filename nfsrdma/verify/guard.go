package verify

import (
	"errors"
	"slices"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// pending is a call on the file system. Its results may be read once done is closed.
type pending[T any] struct {
	operation facts.Operation
	started   time.Time
	done      chan struct{}

	value T
	err   error
	took  time.Duration
}

func launch[T any](operation facts.Operation, do func() (T, error)) *pending[T] {
	p := &pending[T]{operation: operation, started: time.Now(), done: make(chan struct{})}
	go func() {
		p.value, p.err = do()
		p.took = time.Since(p.started)
		close(p.done)
	}()
	return p
}

// outcome is a call that returned.
type outcome[T any] struct {
	facts.Operation
	value T
}

func (o outcome[T]) is(errnos ...syscall.Errno) bool {
	return slices.Contains(errnos, syscall.Errno(o.Errno))
}

func (o outcome[T]) reason() string { return syscall.Errno(o.Errno).Error() }

// call makes one call under the step's deadline. The call's own error is the outcome's Errno.
func call[T any](e *engine, operation facts.Operation, do func() (T, error)) (outcome[T], error) {
	if err := e.mayCall(); err != nil {
		return outcome[T]{}, err
	}
	return await(e, launch(operation, do))
}

// act is call for a call without a result.
func act(e *engine, operation facts.Operation, do func() error) (outcome[struct{}], error) {
	return call(e, operation, func() (struct{}, error) { return struct{}{}, do() })
}

func (e *engine) mayCall() error {
	switch {
	case !e.settled():
		return errOver
	case e.clock.cleaning:
		return nil
	case e.result.Hang != nil:
		return errOver
	case e.clock.interrupted():
		return e.stop(facts.StopInterrupted)
	case past(e.clock.lastWait):
		return e.stop(facts.StopOutOfTime)
	}
	return nil
}

// await waits for a call. A wait that grows long is published as a hang, in case the process is
// killed, and withdrawn if the call returns.
func await[T any](e *engine, p *pending[T]) (outcome[T], error) {
	earlierHang := e.result.Hang
	for !returned(p.done) {
		e.clock.interrupted() // It shortens the wait.
		now := time.Now()
		if waited := now.Sub(p.started); waited >= min(hangThreshold, e.clock.step) && earlierHang == nil {
			e.result.Hang = &facts.Hang{Operation: p.operation}
			e.result.Hang.Took = waited
		}
		limit := earlier(p.started.Add(e.clock.step), e.clock.lastWait)
		if !now.Before(limit) {
			return outcome[T]{}, e.abandon(p.operation, now.Sub(p.started), p.done)
		}
		select {
		case <-p.done:
		case <-time.After(min(tick, time.Until(limit))):
			e.announce()
		}
	}
	e.result.Hang = earlierHang

	o := outcome[T]{p.operation, p.value}
	o.Took, o.Errno = p.took, errnoOf(p.err)
	if o.Took > e.result.Slowest.Took {
		e.result.Slowest = o.Operation
	}
	if e.timedOut(o.Operation) && earlierHang == nil {
		e.result.Hang = &facts.Hang{Operation: o.Operation}
		return o, errOver
	}
	return o, nil
}

func (e *engine) abandon(operation facts.Operation, waited time.Duration, done <-chan struct{}) error {
	e.abandoned = append(e.abandoned, done)
	switch {
	case e.clock.interrupted():
		return e.stop(facts.StopInterrupted)
	case e.result.Hang != nil:
		return errOver
	case !e.clock.cleaning && waited > max(sluggish, e.result.Slowest.Took):
		operation.Took = waited
		e.result.Overdue = &operation
	}
	return e.stop(facts.StopOutOfTime)
}

// timedOut recognises the errors with which a soft mount ends a wait. To repeat such a call is as harmful as to repeat
// a hang.
func (e *engine) timedOut(o facts.Operation) bool {
	mount := e.target.Mount
	if mount == nil {
		return false
	}
	_, soft := mount.Options["soft"]
	return o.Errno == int(syscall.ETIMEDOUT) || soft && o.Errno == int(syscall.EIO) && o.Took >= time.Second
}

// settled reports whether no call is still out.
func (e *engine) settled() bool {
	e.abandoned = slices.DeleteFunc(e.abandoned, returned)
	return len(e.abandoned) == 0
}

func returned(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// fail ends the run with a call's error.
func (e *engine) fail(o facts.Operation) error {
	if e.result.Failed == nil {
		e.result.Failed = &o
	}
	return errOver
}

func errnoOf(err error) int {
	if err == nil {
		return 0
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return int(errno)
	}
	return int(syscall.ENOSYS)
}
