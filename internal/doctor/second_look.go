package doctor

import (
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack"
)

type secondLook struct {
	Host  wireHost
	Rules parsers.Rules
}

var secondLookJob = worker.Define("second-look", func(ctx context.Context, look secondLook, publish func(wireHost)) error {
	w := look.Host
	readKernelLog(ctx, "/", look.Rules, w.Host)
	noteMountChanges(w.Host)
	publish(w) // what follows asks the adapter and nfsd, which may not answer

	stack.ReadCounters(ctx, "/", w.Host)
	if w.Server != nil {
		if later := observeServer(ctx, "/", w.Host); later != nil {
			nfsrdma.NoteServerChanges(w.Server, later)
			w.Server = later
		}
	}
	publish(w)
	return nil
})

// lookAgain reads what the tests have changed: the counters, and the kernel's log.
func (r *run) lookAgain(ctx context.Context) {
	r.step("Reading the counters and the kernel log")
	ctx, cancel := r.budget.forSecondLook(ctx)
	defer cancel()
	outcome := secondLookJob.Run(ctx, secondLook{wireHost{r.host}, r.Rules}, worker.Options[wireHost]{Grace: r.budget.briefGrace})
	if outcome.State != nil {
		r.host = outcome.State.Host
	}
	noteFailure(r.host, "port", "the counters after the tests", outcome)
}

// noteMountChanges replaces each mount that is still there with its present state.
func noteMountChanges(host *facts.Host) {
	type identity struct{ mountPoint, device string }
	mounts, _ := nfsrdma.Mounts("/") // without them, the first reading stands
	present := map[identity]*facts.Mount{}
	for i, m := range mounts {
		present[identity{m.MountPoint, m.DeviceNumber}] = &mounts[i]
	}
	for i := range host.Mounts {
		earlier := &host.Mounts[i]
		if later := present[identity{earlier.MountPoint, earlier.DeviceNumber}]; later != nil {
			nfsrdma.NoteMountChanges(earlier, later)
			*earlier = *later
		}
	}
}
