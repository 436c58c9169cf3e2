// Package load observes what a host is busy with, and the settings that bound its speed. It sends nothing,
// touches no mount and judges nothing.
package load

import (
	"context"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// Window says how long a host is watched.
type Window struct {
	// Least is the time after which what shows no work counts as idle. What does is watched for Most.
	Least, Most time.Duration
}

// OfClient watches the running host's mounts, and then its processors.
func OfClient(ctx context.Context, mounts []facts.Mount, window Window) facts.Load {
	tree := hosttree.Open("/")
	workloads := watchMounts(ctx, tree, mounts, window)
	return facts.Load{Workloads: workloads, CPU: watchCPUs(ctx, tree)}
}

// OfServer watches the running host's nfsd and, if that is at work, its processors.
func OfServer(ctx context.Context, s *facts.Server, window Window) facts.Load {
	tree := hosttree.Open("/")
	served := watchServer(ctx, tree, s, window)
	if served == nil {
		return facts.Load{}
	}
	return facts.Load{Server: served, CPU: watchCPUs(ctx, tree)}
}
