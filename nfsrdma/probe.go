package nfsrdma

import (
	"context"
	"iter"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/internal/probe"
)

// Probe tests the target's server over RDMA and TCP with a user-space NFS client, and touches no mount.
// It takes about eight seconds if nothing answers. After each step it hands publish, which may be nil,
// a copy of the results so far; the calls do not overlap, but come from several goroutines.
// It returns nil for a target without an address.
func Probe(ctx context.Context, target *facts.Target, publish func(*facts.Probe)) *facts.Probe {
	if !target.Address.IsValid() {
		return nil
	}
	return probe.Run(ctx, target, publish)
}

// Ping makes a NULL call over RDMA at each interval, padded to about size bytes, until ctx ends or
// the caller stops. It connects again after a loss.
func Ping(ctx context.Context, target *facts.Target, size int, interval time.Duration) iter.Seq[facts.Attempt] {
	return probe.Ping(ctx, target, size, interval)
}
