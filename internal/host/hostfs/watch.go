package hostfs

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
)

// Patience is how long one step may take. Firmware answers a query within milliseconds, and the
// drivers wait a minute for one that is dead.
const Patience = 2 * time.Second

// ticks divides Patience. Counting them, and not the clock, forgives a machine that was paused.
const ticks = 8

type watch struct{ step atomic.Pointer[step] }

type step struct {
	name       string
	extraTicks int
}

// BlockedError names a step that did not return.
type BlockedError struct{ Step string }

func (e *BlockedError) Error() string {
	return fmt.Sprintf("%s gave no answer for %v", e.Step, Patience)
}

// Doing names the step that is about to be taken. Reads of d do so themselves.
func (d Dir) Doing(name string) { d.Expect(name, 0) }

// Expect is Doing for a step that visits several devices, and allows a little more time for each.
func (d Dir) Expect(name string, devices int) {
	if d.watch != nil {
		d.watch.step.Store(&step{name, min(devices, 2*ticks)})
	}
}

// Within returns what read returns, unless one of its steps blocks (a [*BlockedError]) or ctx ends.
// read is then left running, so it must change nothing that the caller can see.
func Within[T any](ctx context.Context, d Dir, read func(Dir) T) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	d.watch = &watch{}
	d.Doing(d.name)
	done := make(chan T, 1)
	go func() {
		defer crash.Guard()
		done <- read(d)
	}()

	ticker := time.NewTicker(Patience / ticks)
	defer ticker.Stop()
	var last *step
	for still := 0; still < ticks; still++ {
		select {
		case result := <-done:
			return result, nil
		case <-ctx.Done():
			return none, ctx.Err()
		case <-ticker.C:
		}
		if current := d.watch.step.Load(); current != last {
			last, still = current, -current.extraTicks
		}
	}
	return none, &BlockedError{last.name}
}
