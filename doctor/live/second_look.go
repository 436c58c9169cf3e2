package live

import (
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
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
	noteMountChanges(w.Host)
	scanProcesses(ctx, "/", &look.Scanner, w.Host)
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
	outcome := secondLookJob.Run(ctx, secondLook{wireHost{r.host}, r.Rules, r.scanner}, worker.Options[wireHost]{Grace: r.budget.briefGrace})
	if outcome.State != nil {
		r.host = outcome.State.Host
	}
	noteFailure(r.host, "port", "the counters after the tests", outcome)
}

// noteMountChanges replaces each mount that is still there with its present state.
func noteMountChanges(host *facts.Host) {
	mounts, _ := nfsrdma.Mounts("/") // without them, the first reading stands
	pairMounts(host.Mounts, mounts, func(earlier, later *facts.Mount) {
		nfstext.NoteChanges(earlier, later)
		*earlier = *later
	})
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
