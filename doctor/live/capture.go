package live

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/tracing"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/kmsg"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/pause"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// listenTime is how long a host with nothing to test, such as a server, traces what others do to it.
const listenTime = 10 * time.Second

// captured is published twice: empty once the kernel traces, and with the facts at the end.
// The workers put things back by themselves, so that they do it even if the supervisor is killed.
type captured struct{ Facts *facts.Host }

var tracepointsJob = worker.Define("tracepoints", func(ctx context.Context, rules parsers.Rules, publish func(captured)) error {
	tracing.RemoveLeftovers()
	instance, err := tracing.StartInstance(ctx)
	if err != nil {
		return adviseOnTracing(err)
	}
	publish(captured{})
	host, err := parseOwn(rules, "tracepoints", tracing.Follow(ctx, instance, func() { _ = instance.Pause() }))
	publish(captured{&host}) // first, since removing an instance takes the kernel a while
	return errors.Join(err, instance.Close())
})

// rpcdebugJob reads the log before the flood overwrites it, and then as it grows. Debug lines from
// before the run tell nothing of the present.
var rpcdebugJob = worker.Define("rpcdebug", func(ctx context.Context, rules parsers.Rules, publish func(captured)) error {
	tracing.RemoveLeftovers()
	log, err := kmsg.Open("/")
	if err != nil {
		return adviseOnTracing(err)
	}
	defer log.Close()
	history, _ := parseOwn(rules, kmsg.Name, input.Until(ctx, log)) // a failure shows again below
	flags, err := tracing.RaiseFlags()
	if err != nil {
		return adviseOnTracing(err)
	}
	lower := sync.OnceValue(flags.Close)
	context.AfterFunc(ctx, func() { _ = lower() })
	publish(captured{})
	host, err := parseOwn(rules, kmsg.Name, tracing.Follow(ctx, log, func() { _ = lower() }))
	host.Log.Events = append(history.Log.Events, host.Log.Events...)
	publish(captured{&host})
	return errors.Join(err, lower())
})

func adviseOnTracing(err error) error {
	switch {
	case errors.Is(err, fs.ErrPermission):
		return errors.New("permission denied; run as root")
	case errors.Is(err, context.Canceled):
		return errors.New("switching it on took too long; raise --timeout")
	case errors.Is(err, tracing.ErrNoTracefs):
		return errors.New("tracefs is not mounted; try --rpcdebug, or first:  mount -t tracefs tracefs /sys/kernel/tracing")
	}
	return err
}

// capture is the tracing that runs beside the tests.
type capture struct {
	stop                  context.CancelFunc
	workers               sync.WaitGroup
	began                 atomic.Bool
	tracepoints, rpcdebug worker.Outcome[captured]
}

// startCapture returns when the kernel traces, or has had its share of the time to begin.
func (r *run) startCapture(ctx context.Context) *capture {
	tracingOn, stop := context.WithCancel(context.WithoutCancel(ctx))
	c := &capture{stop: stop}
	if !r.Trace && !r.RPCDebug {
		return c
	}
	r.step("Switching the kernel's tracing on")
	starting, cancel := context.WithTimeout(ctx, timeLeft(ctx)/3)
	defer cancel()
	start := func(job worker.Job[parsers.Rules, captured], outcome *worker.Outcome[captured]) {
		pending, ready := context.WithCancel(starting)
		own, giveUp := context.WithCancel(tracingOn)
		c.workers.Go(func() {
			defer crash.Guard()
			defer giveUp()
			defer ready()
			*outcome = job.Run(own, r.Rules, worker.Options[captured]{Grace: r.budget.look, OnState: func(captured) {
				c.began.Store(true)
				ready()
			}})
		})
		if <-pending.Done(); starting.Err() != nil {
			giveUp() // each event that is switched on holds up every CPU, and so the tests
		}
	}
	if r.Trace {
		start(tracepointsJob, &c.tracepoints)
	}
	if r.RPCDebug {
		start(rpcdebugJob, &c.rpcdebug)
	}
	if len(r.host.Targets) == 0 && c.began.Load() {
		r.step("Tracing for " + listenTime.String())
		pause.For(ctx, listenTime)
	}
	return c
}

// addTo waits for the workers, which must have been told to stop.
func (c *capture) addTo(host *facts.Host) {
	c.workers.Wait()
	if seen := harvest(host, "--rpcdebug", c.rpcdebug); seen != nil {
		host.Log, host.Trace = seen.Log, seen.Trace
		if c.tracepoints.State == nil && (seen.Trace == nil || seen.Trace.Summary.Calls == 0) {
			host.Gaps = append(host.Gaps, facts.Gap{
				Layer: string(diagnosis.RPC), What: "--rpcdebug", Reason: "the kernel logged no call", Advice: "from Linux 5.10 on, use --trace",
			})
		}
	}
	// Both tell of the same calls, and the tracepoints tell more.
	if seen := harvest(host, "--trace", c.tracepoints); seen != nil {
		host.Trace = cmp.Or(seen.Trace, host.Trace)
	}
}

func harvest(host *facts.Host, what string, outcome worker.Outcome[captured]) *facts.Host {
	seen := cmp.Or(outcome.State, &captured{}).Facts
	// With the facts in, only the kernel's own tidying up was late, and that ends by itself.
	outcome.Abandoned = outcome.Abandoned && seen == nil
	noteFailure(host, string(diagnosis.RPC), what, outcome)
	return seen
}
