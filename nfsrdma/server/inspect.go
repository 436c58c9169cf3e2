package server

import (
	"context"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/firewall"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// Inspect looks at what may take seconds or never answer: the firewall, mountd's work and the exported folders.
// Call it only in a process that can be abandoned. It hands publish the results so far after each part.
func Inspect(
	ctx context.Context, tree *hosttree.Tree, s *facts.Server, packets []facts.FirewallTest,
	publish func(facts.ServerInspection),
) {
	var found facts.ServerInspection
	if len(packets) > 0 && tree.Live() {
		found.Firewall = firewall.Test(packets)
		publish(found)
	}
	if s.Mountd != nil && s.Mountd.State != facts.MountdGone {
		earlier := cachedAnswers(tree)
		found.MountdWaits = lastingMountdWaits(ctx, tree, mountdPatience)
		if len(found.MountdWaits) == 0 && ctx.Err() == nil && len(newAccess(s).names) > 0 {
			found.MountdAnswers = mountdAnswers(earlier, cachedAnswers(tree))
		}
		publish(found)
	}
	if s.ExportList != nil {
		found.SoundFolders, found.BadFolders = inspectFolders(ctx, tree, s, spaceOf)
		publish(found)
		found.Unapplied = unappliedExports(ctx, tree, s)
	}
	publish(found)
}
