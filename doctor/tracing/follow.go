package tracing

import (
	"context"
	"errors"
	"io"
	"time"
)

const (
	pollInterval = 50 * time.Millisecond
	// drainLimit ends the reading of a source that is filled faster than it is read.
	drainLimit = 500 * time.Millisecond
)

// Follow reads a source that returns io.EOF whenever it has caught up, as tail -f would. When ctx
// ends it calls stop, and then gives what is left.
func Follow(ctx context.Context, source io.Reader, stop func()) io.Reader {
	return &follower{ctx: ctx, source: source, stop: stop}
}

type follower struct {
	ctx     context.Context
	source  io.Reader
	stop    func()
	stopped time.Time
}

func (f *follower) Read(p []byte) (int, error) {
	for f.ctx.Err() == nil {
		if n, err := f.source.Read(p); !errors.Is(err, io.EOF) {
			return n, err
		}
		time.Sleep(pollInterval)
	}
	if f.stopped.IsZero() {
		f.stop()
		f.stopped = time.Now()
	}
	if time.Since(f.stopped) > drainLimit {
		return 0, io.EOF
	}
	return f.source.Read(p)
}
