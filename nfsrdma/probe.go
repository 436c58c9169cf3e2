package nfsrdma

import (
	"context"
	"iter"
	"path"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/probe"
)

// Probe tests the target's server over RDMA and TCP with a user-space NFS client, and touches no mount.
// It takes eight seconds if nothing answers. After each step it hands publish, which may be nil,
// a copy of the results so far; the calls do not overlap, but come from several goroutines.
// It returns nil for a target without an address.
func Probe(ctx context.Context, target *facts.Target, publish func(*facts.Probe)) *facts.Probe {
	if !target.Address.IsValid() {
		return nil
	}
	return probe.Run(ctx, withMountedVersion(target), publish)
}

// Ping makes a NULL call over RDMA at each interval, padded to about size bytes, until ctx ends or
// the caller stops. It connects again after a loss.
func Ping(ctx context.Context, target *facts.Target, size int, interval time.Duration) iter.Seq[facts.Attempt] {
	return probe.Ping(ctx, withMountedVersion(target), size, interval)
}

// withMountedVersion gives a target that was named by its server the NFS version of this host's RDMA mount
// of it, so that the server need not refuse the others.
func withMountedVersion(target *facts.Target) *facts.Target {
	if target.Mount != nil {
		return target
	}
	versioned := *target
	mounts, _ := Mounts("/") // Without them the version is negotiated.
	for _, mount := range mounts {
		if mount.Address != target.Address ||
			target.Export != "" && path.Clean(target.Export) != path.Clean(mount.Export) {
			continue
		}
		versioned.MountedByV3 = versioned.MountedByV3 || mount.Version == "3"
		if mount.OverRDMA() && (versioned.Version == "" || versioned.Version == "4" && mount.Version != "3") {
			versioned.Version = mount.Version
		}
	}
	return &versioned
}
