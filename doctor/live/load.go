package live

import (
	"cmp"
	"context"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/load"
)

// loadBeforeTests comes before all else, since a host that is flooded may leave the run time for little more.
func loadBeforeTests(ctx context.Context, o *Options, mounts []facts.Mount, targets []facts.Target) facts.Load {
	if o.Passive || o.VerifyOnly || len(targets) == 0 {
		return facts.Load{}
	}
	return load.OfClient(ctx, mounts, load.Window{Most: min(800*time.Millisecond, timeLeft(ctx)/5)})
}

// observeLoad watches what the run cannot test: a server, and the mounts of a passive run.
func observeLoad(ctx context.Context, o *Options, host *facts.Host) {
	host.Tuning = load.Tuning(o.Root, host)
	if o.Root != "/" {
		return
	}
	window := load.Window{Most: min(2*time.Second, timeLeft(ctx)/6)}
	window.Least = window.Most / 10
	if o.Passive && len(host.Targets) > 0 {
		host.Load = load.OfClient(ctx, host.Mounts, window)
	}
	if s := host.Server; s != nil && s.Threads != nil && *s.Threads > 0 {
		ctx, cancel := context.WithTimeout(ctx, 2*window.Most+time.Second)
		defer cancel()
		// nfsd's files and an adapter's firmware may never answer.
		served, _ := await(ctx, func() facts.Load { return load.OfServer(ctx, s, window) })
		host.Load.Server, host.Load.CPU = served.Server, cmp.Or(served.CPU, host.Load.CPU)
	}
}
