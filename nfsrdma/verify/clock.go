package verify

import (
	"cmp"
	"context"
	"errors"
	"time"
)

const (
	// A lost packet costs an RDMA connection up to two seconds, and a few may be lost in a row.
	// A run without a deadline can also wait for a disk's own retries.
	quickStepTimeout = 8 * time.Second
	wholeStepTimeout = 30 * time.Second
	// hangThreshold is the least wait that counts as a hang when the run has no time for a whole step.
	hangThreshold = 4 * time.Second

	// A quick run spends this long on writing its scratch file, and on reading a file that it chose itself.
	quickWriteTime = 700 * time.Millisecond
	quickReadTime  = 1500 * time.Millisecond
	// A scratch file of the default size is read again for this long.
	quickRepeatTime = 300 * time.Millisecond
	wholeRepeatTime = 3 * time.Second

	maxReserve = 3 * time.Second
	// cancelGrace is how long calls under way may take after an interruption, and then the cleanup.
	cancelGrace = 1500 * time.Millisecond

	tick  = 200 * time.Millisecond
	never = 100 * 365 * 24 * time.Hour
)

// clock divides the time until the context's deadline.
type clock struct {
	ctx  context.Context
	step time.Duration
	// No bulk transfer starts after lastStart, and no call is waited for after lastWait.
	lastStart, lastWait, deadline time.Time
	// cancelled is set once an interruption has shortened lastWait.
	cancelled, cleaning bool
}

func newClock(ctx context.Context, options Options) clock {
	c := clock{ctx: ctx, step: cmp.Or(options.StepTimeout, quickStepTimeout)}
	if options.Whole {
		c.step = cmp.Or(options.StepTimeout, wholeStepTimeout)
	}
	deadline, limited := ctx.Deadline()
	if !limited {
		deadline = time.Now().Add(never)
	}
	reserve := min(time.Until(deadline)/5, maxReserve)
	c.lastStart, c.lastWait, c.deadline = deadline.Add(-reserve), deadline.Add(-reserve/3), deadline
	return c
}

func (c *clock) interrupted() bool {
	if !c.cancelled && errors.Is(c.ctx.Err(), context.Canceled) {
		c.cancelled, c.lastWait = true, earlier(c.lastWait, time.Now().Add(cancelGrace))
	}
	return c.cancelled
}

// share returns the time at which one nth of the working time that is left will have passed.
func (c *clock) share(n time.Duration) time.Time { return time.Now().Add(time.Until(c.lastStart) / n) }

// startCleanup grants a little time, also beyond the deadline.
func (c *clock) startCleanup() {
	c.cleaning, c.lastWait = true, time.Now().Add(cancelGrace)
	if !c.interrupted() && c.deadline.After(c.lastWait) {
		c.lastWait = c.deadline
	}
}

// helperContext bounds a call of the built-in client.
func (c *clock) helperContext() (context.Context, context.CancelFunc) {
	return context.WithDeadline(c.ctx, c.lastWait)
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func past(t time.Time) bool { return !time.Now().Before(t) }
