package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
)

// signalGrace is how long a read or a write may still block once the program has been told to end.
const signalGrace = time.Second

var errInterrupted = errors.New("interrupted while waiting for input or output")

// interruptibly runs work that may block for ever, and abandons it shortly after the context ends.
func interruptibly[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, nothing T
	done := make(chan error, 1)
	go func() {
		defer crash.Guard()
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(signalGrace):
		return nothing, errInterrupted
	}
}

// stream is standard output or standard error. Neither a reader that has stopped reading nor one
// that has gone keeps a command from saving its evidence and cleaning up.
type stream struct {
	file *os.File
	ctx  context.Context
	// end tells the command to finish, as a signal does.
	end     func()
	blocked atomic.Bool
}

func (s *stream) Write(p []byte) (int, error) {
	if s.blocked.Load() {
		return 0, errInterrupted
	}
	own := bytes.Clone(p) // an abandoned write outlives this call
	n, err := interruptibly(s.ctx, func() (int, error) { return s.file.Write(own) })
	switch {
	case errors.Is(err, syscall.EPIPE): // such as head, which has all that it wants
		s.end()
		return len(p), nil
	case errors.Is(err, errInterrupted):
		s.blocked.Store(true)
	}
	return n, err
}

// Fd lets the output be laid out for a terminal.
func (s *stream) Fd() uintptr { return s.file.Fd() }
