package live

import (
	"context"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
)

// LeastTimeout leaves room to start workers, and to give up on them.
const LeastTimeout = 3 * time.Second

// budget shares a run's time out, backwards from its deadline:
//
//	tests | grace, reaping | second look | grace, reaping | report
type budget struct {
	// testsEnd and lookEnd are zero when the run has no deadline.
	testsEnd, lookEnd time.Time
	// grace lets a verification remove its scratch file; briefGrace is for workers that leave nothing.
	grace, briefGrace time.Duration
	// look is the least time that the second look has.
	look time.Duration
}

func newBudget(started time.Time, timeout time.Duration) budget {
	if timeout == 0 {
		return budget{grace: 4 * time.Second, briefGrace: worker.DefaultGrace, look: 5 * time.Second}
	}
	b := budget{grace: min(timeout/10, 4*time.Second), briefGrace: min(timeout/60, worker.DefaultGrace)}
	b.look = min(timeout/10, 5*time.Second)
	b.lookEnd = started.Add(timeout - worker.ReapTime - 2*b.briefGrace)
	b.testsEnd = b.lookEnd.Add(-b.look - worker.ReapTime - b.grace)
	return b
}

func (b budget) forTests(ctx context.Context) (context.Context, context.CancelFunc) {
	if b.testsEnd.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, b.testsEnd)
}

func (b budget) forSecondLook(ctx context.Context) (context.Context, context.CancelFunc) {
	end := time.Now().Add(10 * time.Second)
	if !b.lookEnd.IsZero() && b.lookEnd.Before(end) {
		end = b.lookEnd
	}
	return context.WithDeadline(ctx, end)
}

// timeLeft is endless for a context without a deadline, and 0 for one that has ended.
func timeLeft(ctx context.Context) time.Duration {
	const endless = 1000 * time.Hour
	if ctx.Err() != nil {
		return 0
	}
	if deadline, has := ctx.Deadline(); has {
		return time.Until(deadline)
	}
	return endless
}

// await runs a call that may never return, and reports false if it had not when ctx ended.
// Only a worker may use it: the abandoned call can keep its process from exiting.
func await[T any](ctx context.Context, call func() T) (result T, returned bool) {
	done := make(chan T, 1)
	go func() { done <- call() }()
	select {
	case result = <-done:
		return result, true
	case <-ctx.Done():
		return result, false
	}
}
