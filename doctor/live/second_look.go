package live

import (
	"context"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/pause"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/load"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/mounts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/processes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/server"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/observe"
)

type secondLook struct {
	Host    wireHost
	Rules   parsers.Rules
	Scanner processes.Scanner
}

var secondLookJob = worker.Define("second-look", func(ctx context.Context, look secondLook, publish func(wireHost)) error {
	w := look.Host
	readKernelLog(ctx, "/", look.Rules, w.Host)
	noteMountChanges(ctx, w.Host)
	scanProcesses(ctx, "/", &look.Scanner, w.Host)
	load.ConfirmCPU(ctx, &w.Load)
	publish(w) // what follows asks the adapter and nfsd, which may not answer

	observe.Counters(ctx, "/", w.Host)
	if w.Server != nil {
		if later := observeServer(ctx, "/", w.Host); later != nil {
			server.NoteChanges(w.Server, later)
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
	outcome := secondLookJob.Run(ctx, secondLook{wireHost{r.host}, r.Rules, r.scanner},
		worker.Options[wireHost]{Grace: r.budget.briefGrace})
	if outcome.State != nil {
		r.host = outcome.State.Host
	}
	noteFailure(r.host, "port", "the counters after the tests", outcome)
}

// noteMountChanges replaces each mount that is still there with its present state.
func noteMountChanges(ctx context.Context, host *facts.Host) {
	pid := 0
	if len(host.Targets) > 0 {
		pid = hosttree.ProcessOf(host.Targets[0].Name)
	}
	read := func() []facts.Mount {
		present, _ := nfsrdma.MountsWith("/", pid) // without them, the first reading stands
		pairMounts(host.Mounts, present, nfstext.NoteChanges)
		return present
	}
	present := read()
	// The tests can be over before a connection that is only busy has had a reply.
	const enough = 3 * time.Second
	mayBeStuck := func(m facts.Mount) bool { return mounts.MayHoldCalls(&m) }
	if wait := enough - time.Since(host.Run.Started.Wall); wait > 0 && slices.ContainsFunc(present, mayBeStuck) {
		pause.For(ctx, min(wait, timeLeft(ctx)*3/4))
		present = read()
	}
	pairMounts(host.Mounts, present, func(earlier, later *facts.Mount) { *earlier = *later })
}

// pairMounts visits each mount that is in both readings.
func pairMounts(earlier, later []facts.Mount, visit func(earlier, later *facts.Mount)) {
	type identity struct{ mountPoint, device string }
	present := map[identity]*facts.Mount{}
	for i, m := range later {
		present[identity{m.MountPoint, m.DeviceNumber}] = &later[i]
	}
	for i, m := range earlier {
		if same := present[identity{m.MountPoint, m.DeviceNumber}]; same != nil {
			visit(&earlier[i], same)
		}
	}
}
