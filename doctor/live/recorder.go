package live

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/tracing"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

const (
	recorderStartLimit = time.Minute
	recorderStopLimit  = 5 * time.Second
	replayLabel        = "replay"
	replayLimit        = 10 * time.Second
	// keptTraceText is how much of the end of a trace is kept as the kernel wrote it.
	keptTraceText = 256 << 10
)

// ringJob holds an instance that nobody reads, so that the kernel overwrites its oldest events.
// It publishes the instance's directory, and removes it even if the supervisor is killed.
var ringJob = worker.Define("ring", func(ctx context.Context, _ struct{}, publish func(string)) error {
	tracing.RemoveLeftovers()
	instance, err := tracing.StartInstance(ctx)
	if errors.Is(err, tracing.ErrNoTracefs) {
		return errors.New("tracefs is not mounted; first:  mount -t tracefs tracefs /sys/kernel/tracing")
	} else if err != nil {
		return adviseOnTracing(err)
	}
	publish(instance.Dir())
	<-ctx.Done()
	// A replay that is still reading keeps the instance busy for a moment.
	err = instance.Close()
	for giveUp := time.Now().Add(replayLimit); err != nil && time.Now().Before(giveUp); err = instance.Remove() {
		time.Sleep(100 * time.Millisecond)
	}
	return err
})

// Replay is the kernel's trace of the last seconds.
type Replay struct {
	// Trace is nil if nothing happened in that time.
	Trace *facts.Trace
	// Text holds its last lines.
	Text []byte
}

type replayRequest struct {
	Dir    string
	Window time.Duration
	Rules  parsers.Rules
}

var replayJob = worker.Define("replay", func(ctx context.Context, request replayRequest, publish func(Replay)) error {
	return tracing.ReadRecent(request.Dir, request.Window, func(lines io.Reader) error {
		var text textTail
		host, err := parseOwn(request.Rules, "tracepoints", io.TeeReader(input.Until(ctx, lines), &text))
		// The calls of a trace that is cut short would seem unanswered.
		err = cmp.Or(ctx.Err(), err)
		if err == nil {
			publish(Replay{Trace: host.Trace, Text: text.lines()})
		}
		return err
	})
})

// textTail keeps the end of what is written to it.
type textTail struct{ bytes.Buffer }

func (t *textTail) Write(p []byte) (int, error) {
	t.Next(max(0, t.Len()-2*keptTraceText))
	return t.Buffer.Write(p)
}

func (t *textTail) lines() []byte {
	text := t.Bytes()
	if len(text) > keptTraceText {
		_, text, _ = bytes.Cut(text[len(text)-keptTraceText:], []byte("\n"))
	}
	return text
}

// Recorder has the kernel trace NFS and RDMA into a ring buffer, which is read only on request.
type Recorder struct {
	dir   string
	rules parsers.Rules
	stop  context.CancelFunc
	done  chan struct{}
}

// StartRecorder returns once the kernel traces.
func StartRecorder(ctx context.Context, rules parsers.Rules) (*Recorder, error) {
	recording, stop := context.WithCancel(context.WithoutCancel(ctx))
	r := &Recorder{rules: rules, stop: stop, done: make(chan struct{})}
	started := make(chan string, 1)
	var outcome worker.Outcome[string]
	go func() {
		defer crash.Guard()
		defer close(r.done)
		outcome = ringJob.Run(recording, struct{}{}, worker.Options[string]{
			Grace: recorderStopLimit, OnState: func(dir string) { started <- dir },
		})
	}()
	var err error
	select {
	case r.dir = <-started:
		return r, nil
	case <-r.done:
		err = cmp.Or(outcome.Err, errors.New("it ended before it began"))
	case <-ctx.Done():
		err = errors.New("interrupted while it was switched on")
	case <-time.After(recorderStartLimit):
		err = errors.New("the kernel did not switch it on within a minute")
	}
	r.Close()
	return nil, err
}

// Replay returns what the kernel has traced since the last call, from at most that long ago.
func (r *Recorder) Replay(ctx context.Context, window time.Duration) (Replay, error) {
	if len(worker.Stuck(replayLabel)) > 0 {
		return Replay{}, errors.New("its last reader is stuck in the kernel")
	}
	ctx, cancel := context.WithTimeout(ctx, replayLimit)
	defer cancel()
	outcome := replayJob.Run(ctx, replayRequest{r.dir, window, r.rules}, worker.Options[Replay]{Label: replayLabel})
	if outcome.State == nil {
		return Replay{}, cmp.Or(ctx.Err(), outcome.Err)
	}
	return *outcome.State, outcome.Err
}

// Close removes the ring buffer.
func (r *Recorder) Close() {
	r.stop()
	<-r.done
}
