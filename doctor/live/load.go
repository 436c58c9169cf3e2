package live

import (
	"context"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/load"
)

// observeLoad sees what the host is busy with before any test adds to it. A run that tests nothing has no other
// way to judge speed, and looks longer.
func observeLoad(ctx context.Context, o *Options, host *facts.Host) {
	host.Tuning = load.Tuning(o.Root, host)
	if o.Root != "/" || o.VerifyOnly {
		return
	}
	window := load.Window{Most: 800 * time.Millisecond}
	if o.Passive || len(host.Targets) == 0 {
		window = load.Window{Least: 200 * time.Millisecond, Most: 2 * time.Second}
	}
	window.Most = min(window.Most, timeLeft(ctx)/5)
	window.Least = min(window.Least, window.Most)
	ctx, cancel := context.WithTimeout(ctx, 2*window.Most+time.Second)
	defer cancel()
	// nfsd's files and an adapter's firmware may never answer.
	seen := *host
	host.Load, _ = await(ctx, func() facts.Load { return load.Observe(ctx, &seen, window) })
}
