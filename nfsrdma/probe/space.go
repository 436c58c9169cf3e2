package probe

import (
	"context"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
)

// askSpace sees a full file system also where the run writes nothing, or another fault keeps it off the mount.
func (p *prober) askSpace(ctx context.Context, client *nfs.Client) {
	if p.target.Mount == nil {
		return
	}
	call, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if space, err := client.Space(call); err == nil && space != (facts.Space{}) {
		p.record(ctx, func(r *facts.Probe) { r.Space = &space })
	}
}
