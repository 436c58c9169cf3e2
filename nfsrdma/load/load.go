// Package load observes what a host is busy with, and the settings that bound its speed. It sends nothing,
// touches no mount and judges nothing.
package load

import (
	"context"
	"sync"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// Window says how long a host is watched.
type Window struct {
	// Least is the time after which what shows no work counts as idle. What does is watched for Most.
	Least, Most time.Duration
}

// Observe watches the running host's processors, its mounts and its NFS server.
func Observe(ctx context.Context, host *facts.Host, window Window) facts.Load {
	tree := hosttree.Open("/")
	var load facts.Load
	var watching sync.WaitGroup
	if len(host.Targets) > 0 {
		watching.Go(func() { load.Workloads = watchMounts(ctx, tree, host.Mounts, window) })
	}
	if s := host.Server; s != nil && s.Threads != nil && *s.Threads > 0 {
		load.Server = watchServer(ctx, tree, s, window)
	}
	watching.Wait()
	if len(host.Targets) > 0 || load.Server != nil {
		load.CPU = watchCPUs(ctx, tree)
	}
	return load
}

// pause reports whether ctx outlasted it.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
