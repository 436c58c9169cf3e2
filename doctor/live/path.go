package live

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// FollowPath looks at this host, and walks the way to the server of each target. It tests no mount.
func FollowPath(ctx context.Context, options Options) (*facts.Host, error) {
	options.Root, options.Fabric = "/", true
	return follow(ctx, options, func(ctx context.Context, r *run) error {
		if err := r.survey(ctx); err != nil {
			return err
		}
		r.step("Following the way through the fabric")
		r.startWalks(ctx)()
		return nil
	})
}

// FollowLID walks the way to a port of an InfiniBand fabric, and looks at nothing on this host. With no device
// or port it starts from the first that is active.
func FollowLID(ctx context.Context, options Options, lid int, device string, port int) (*facts.Host, error) {
	return follow(ctx, options, func(ctx context.Context, r *run) error {
		r.host = &facts.Host{Role: facts.RoleClient, Run: startRun()}
		r.host.Name, _ = os.Hostname() // a report can do without it
		r.step("Following the way through the fabric")
		plan := facts.Walk{Fabric: topology.InfiniBand, LID: lid, Device: device, Port: port}
		r.host.Walks = []facts.Walk{r.walk(ctx, walkRequest{Walk: plan}, 1)}
		return nil
	})
}

func follow(ctx context.Context, options Options, observe func(context.Context, *run) error) (*facts.Host, error) {
	started := time.Now()
	r := &run{Options: options, budget: newBudget(cmp.Or(options.Started, started), options.Timeout)}
	limited, cancel := r.budget.forTests(ctx)
	defer cancel()
	if err := observe(limited, r); err != nil {
		return nil, err
	}
	r.host.Run.Elapsed, r.host.Run.Timeout = time.Since(started), r.Timeout
	r.host.Run.Scope, r.host.Run.Interrupted = facts.ScopePath, ctx.Err() != nil
	return r.host, nil
}
