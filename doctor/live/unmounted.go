package live

import (
	"cmp"
	"context"
	"net/netip"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
)

// failedMounts returns the RDMA mounts that should be there and are not.
func failedMounts(root string) []facts.MountRequest {
	return slices.DeleteFunc(nfsrdma.Unmounted(root), func(r facts.MountRequest) bool {
		return r.OnDemand || !r.AsksForRDMA()
	})
}

// unmountedAt returns the configured NFS mount that would hold a path if it were mounted, or nil.
// holder is the mount point of the file system that holds the path now.
func unmountedAt(root, name, holder string) *facts.MountRequest {
	var found *facts.MountRequest
	for _, r := range nfsrdma.Unmounted(root) {
		if nfstext.IsWithin(name, r.MountPoint) && nfstext.IsWithin(r.MountPoint, holder) {
			found, holder = &r, r.MountPoint
		}
	}
	return found
}

// unmountedTargets makes of each request the target that SERVER:/EXPORT would give, with the request's
// options.
func unmountedTargets(
	ctx context.Context, o *Options, mounts []facts.Mount, requests ...facts.MountRequest,
) []facts.Target {
	const lookupsAtOnce = 16
	targets := make([]facts.Target, len(requests))
	ctx, cancel := context.WithTimeout(ctx, timeLeft(ctx)/2)
	defer cancel()
	var lookups errgroup.Group
	lookups.SetLimit(lookupsAtOnce)
	for i := range requests {
		r, target := &requests[i], &targets[i]
		*target = facts.Target{Name: r.MountPoint, Unmounted: r, Server: r.Server, Export: r.Export}
		if o.Root != "/" {
			target.Address, _ = netip.ParseAddr(r.Server) // This host's resolver knows nothing of a copy's names.
			continue
		}
		lookups.Go(func() error {
			defer crash.Guard()
			resolveServer(ctx, target, nfstext.Protocol(r.Options) == "rdma6")
			return nil
		})
	}
	_ = lookups.Wait()
	for i := range targets {
		want(&targets[i], &requests[i], mounts)
		targets[i].Port = cmp.Or(targets[i].Port, o.Port, DefaultPort)
	}
	return targets
}
