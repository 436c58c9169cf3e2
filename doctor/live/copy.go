package live

import (
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/observe"
)

// ObserveCopy is the survey of a copied tree. The host gets no Run: a copy is as undated and as
// partial as pasted text, and is judged like it.
func ObserveCopy(ctx context.Context, root string, complete func(*facts.Host)) *facts.Host {
	host := observe.Host(ctx, root)
	host.Mounts, _ = nfsrdma.Mounts(root) // a copy of /sys alone has no mount table
	host.Client = nfsrdma.ObserveClient(root)
	host.Server = observeServer(ctx, root, host)
	complete(host)
	host.Targets, _ = chooseTargets(ctx, &Options{Root: root}, host.Mounts) // it fails only for a given path
	tracePaths(ctx, root, host)
	observe.Counters(ctx, root, host)
	return host
}
