package live

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/ibwalk"
)

// walkLabel lets a run see that an earlier one's walk is stuck in the adapter's driver.
const walkLabel = "walk"

// walkRequest holds copies, since the tests change the host's facts meanwhile.
type walkRequest struct {
	// Walk says what is known before the first query: the fabric, both ends and the targets.
	Walk facts.Walk
	// Target is the first that goes this way, and empty for a walk to a LID.
	Target  facts.Target
	Network facts.Network
	// TrafficClass is that of RoCE connections, if the port shows it.
	TrafficClass *int
	WaitForLLDP  bool
}

// walkJob publishes the walk as it grows, and with Finished set at its end.
var walkJob = worker.Define("walk", func(ctx context.Context, request walkRequest, publish func(facts.Walk)) error {
	walk := request.Walk
	switch walk.Fabric {
	case topology.InfiniBand:
		ibwalk.Live(ctx, walk, request.Target.Path, request.Network, publish)
	case topology.RoCE, topology.IWARP:
		walkEthernet(ctx, request, publish)
	default:
		walk.NotRun = "this program cannot follow a way over " + walk.Fabric
		publish(walk)
	}
	return nil
})

// startWalks follows the way to each server, one at a time. It runs beside the tests, whose traffic makes a bad
// link count errors. The function that it returns waits for the walks, and gives them to the host.
func (r *run) startWalks(ctx context.Context) (finish func()) {
	requests := r.walkRequests()
	done := make(chan []facts.Walk, 1)
	go func() {
		defer crash.Guard()
		var walks []facts.Walk
		for i, request := range requests {
			walks = append(walks, r.walk(ctx, request, len(requests)-i))
		}
		done <- walks
	}()
	return func() { r.host.Walks = <-done }
}

// walkRequests has one request for all the targets that share a way.
func (r *run) walkRequests() []walkRequest {
	if !r.Fabric {
		return nil
	}
	type ends struct{ server, source netip.Addr }
	var requests []walkRequest
	indexOf := map[ends]int{}
	for _, target := range r.host.Targets {
		key := ends{server: target.Address}
		if target.Path != nil {
			key.source = target.Path.SourceAddress
		}
		i, known := indexOf[key]
		if !known {
			i, indexOf[key] = len(requests), len(requests)
			target.Rails = nil // The tests write their probes into these.
			requests = append(requests, walkRequest{
				Walk: planWalk(&target), Target: target, Network: r.host.Network,
				TrafficClass: topology.ToSOf(r.host, &target), WaitForLLDP: r.WaitForLLDP,
			})
		}
		requests[i].Walk.Targets = append(requests[i].Walk.Targets, target.Name)
	}
	return requests
}

func planWalk(target *facts.Target) facts.Walk {
	walk := facts.Walk{Address: target.Address}
	switch path := target.Path; {
	case !target.Address.IsValid() || path == nil:
		walk.NotRun = "its address is not known"
	case path.Local:
		walk.NotRun = "the server is this host, so no switch is on the way"
	case path.RouteError != "":
		walk.NotRun = "this host has no route to it"
	case path.Device == "":
		walk.NotRun = "the route to it passes no RDMA device"
	default:
		walk.Fabric, walk.Device, walk.Port = path.Fabric, path.Device, path.Port
	}
	return walk
}

// walk takes its share of the time that the walks still to do have between them.
func (r *run) walk(ctx context.Context, request walkRequest, sharers int) facts.Walk {
	walk := request.Walk
	if walk.NotRun != "" || ctx.Err() != nil {
		return walk
	}
	if stuck := worker.Stuck(walkLabel); len(stuck) > 0 {
		walk.NotRun = fmt.Sprintf("process %d of an earlier run is stuck in the adapter's driver", stuck[0])
		return walk
	}
	ctx, cancel := context.WithTimeout(ctx, max(timeLeft(ctx)/time.Duration(sharers), leastForTarget))
	defer cancel()
	outcome := walkJob.Run(ctx, request, worker.Options[facts.Walk]{Label: walkLabel, Grace: r.budget.briefGrace})
	switch {
	case outcome.State != nil:
		return *outcome.State
	case outcome.Err != nil && !outcome.Abandoned:
		walk.NotRun = outcome.Err.Error()
	}
	return walk
}
