package live

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
)

const (
	// probeLimit is about twice what a probe takes when nothing answers.
	probeLimit = 16 * time.Second
	// leastForTarget is the time below which a test would only time out, and blame the server for it.
	leastForTarget = 3 * time.Second
	serversAtOnce  = 4
)

var probeJob = worker.Define("probe", func(ctx context.Context, target facts.Target, publish func(*facts.Probe)) error {
	publish(nfsrdma.Probe(ctx, &target, publish))
	return nil
})

type verifyRequest struct {
	Target  facts.Target
	Options nfsrdma.VerifyOptions
}

var verifyJob = worker.Define("verify", func(ctx context.Context, request verifyRequest, publish func(facts.Target)) error {
	publish(nfsrdma.Verify(ctx, request.Target, request.Options, publish))
	return nil
})

// testTargets tests one target at a time for each server, so that no server is swamped.
func (r *run) testTargets(ctx context.Context) {
	t := &tester{run: r}
	var lanes errgroup.Group
	lanes.SetLimit(serversAtOnce)
	for _, targets := range byServer(r.host.Targets) {
		lanes.Go(func() error {
			defer crash.Guard()
			t.testServer(ctx, targets)
			return nil
		})
	}
	_ = lanes.Wait()
}

// tester guards the parts of the host's facts that the lanes share.
type tester struct {
	*run
	mu sync.Mutex
}

func (t *tester) testServer(ctx context.Context, targets []*facts.Target) {
	finishLockCalls := t.callLockServices(ctx, targets)
	defer finishLockCalls()
	unanswered := map[int]*facts.Target{}
	for i, target := range targets {
		if i > 0 && timeLeft(ctx) < leastForTarget || ctx.Err() != nil {
			const why = "the time ran out (raise --timeout, or name one mount)"
			target.Probe, target.Verification = &facts.Probe{NotRun: why}, &facts.Verification{NotRun: why}
			continue
		}
		// A server that does not answer is not asked again for each of its mounts.
		if earlier := unanswered[target.Port]; earlier != nil && earlier.Address == target.Address {
			target.Probe = probeToShare(earlier, target)
		} else {
			t.probe(ctx, target)
		}
		t.probeRails(ctx, target, targets[:i])
		if p := target.Probe; p != nil && p.Finished && !p.Connected() {
			unanswered[target.Port] = target
		}
		if target.Mount != nil || target.Server == "" {
			t.verify(ctx, target, len(targets)-i)
		}
	}
}

// probeToShare keeps the server's answer about one export from being taken for another's.
func probeToShare(from, to *facts.Target) *facts.Probe {
	shared := *from.Probe
	if from.Export != to.Export {
		shared.ExportOverRDMA, shared.ExportOverTCP, shared.Offered = nil, nil, nil
		shared.Mountd, shared.Versions, shared.V4Path, shared.Flavours = nil, nil, "", nil
	}
	return &shared
}

func (t *tester) probe(ctx context.Context, target *facts.Target) {
	if !target.Address.IsValid() {
		return
	}
	if outOfReach(target) {
		target.Probe = &facts.Probe{
			Finished: true, NotRun: "the mount was made outside this container (run this on the host)",
		}
		return
	}
	t.step("Calling " + target.Address.String() + " over RDMA and TCP")
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	outcome := probeJob.Run(ctx, *target, worker.Options[*facts.Probe]{Grace: t.budget.grace})
	target.Probe = &facts.Probe{}
	if outcome.State != nil {
		target.Probe = *outcome.State
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	noteFailure(t.host, "traffic", "the probe of "+target.Address.String(), outcome)
}

// verify takes its share of the time that the targets still to do have between them.
func (t *tester) verify(ctx context.Context, target *facts.Target, sharers int) {
	options, label := t.Verify, ""
	if target.Mount != nil {
		label = target.Mount.DeviceNumber
		if stuck := worker.Stuck(label); len(stuck) > 0 {
			target.Verification = &facts.Verification{
				Finished: true, NotRun: "a process of an earlier run still waits on this mount",
			}
			t.noteStuck(facts.StuckWorker{PID: stuck[0], MountPoint: target.Name, Earlier: true})
			return
		}
	}
	if sharers > 1 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, max(timeLeft(ctx)/time.Duration(sharers), 2*leastForTarget))
		defer cancel()
	}

	t.step("Reading through " + target.Name)
	outcome := verifyJob.Run(ctx, verifyRequest{*target, options}, worker.Options[facts.Target]{
		Label: label, Grace: t.budget.grace, Silence: time.Minute + options.StepTimeout,
		OnState: func(state facts.Target) {
			if t.OnVerification != nil && state.Verification != nil {
				t.OnVerification(state.Verification)
			}
		},
	})
	target.Verification = &facts.Verification{NotRun: "the time ran out"}
	if outcome.State != nil && outcome.State.Verification != nil {
		target.Probe, target.Verification = outcome.State.Probe, outcome.State.Verification
	}
	if outcome.StuckPID != 0 {
		t.noteStuck(facts.StuckWorker{PID: outcome.StuckPID, MountPoint: target.Name})
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	noteFailure(t.host, "data", "reading through "+target.Name, outcome)
}

func (t *tester) noteStuck(w facts.StuckWorker) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.host.Run.Stuck = append(t.host.Run.Stuck, w)
}

// noteFailure records a worker that crashed or had to be killed.
func noteFailure[State any](host *facts.Host, layer, what string, outcome worker.Outcome[State]) {
	switch {
	case outcome.Abandoned:
		host.Gaps = append(host.Gaps, facts.Gap{Layer: layer, What: what, Reason: "it did not end in time"})
	case outcome.Err != nil:
		host.Gaps = append(host.Gaps, facts.Gap{Layer: layer, What: what, Reason: outcome.Err.Error()})
	}
}
