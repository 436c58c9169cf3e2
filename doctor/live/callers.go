package live

import (
	"cmp"
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
)

const (
	// probeInterval is the least time between two probes in one outage of a server.
	probeInterval = time.Minute
	// recovery is how long a server must answer for its next outage to be another, with a cause of its own.
	recovery = 8 * time.Second
)

// callers makes one small call at each interval to each server, however many mounts it has.
type callers struct {
	interval time.Duration
	byServer map[netip.AddrPort]*caller
	running  sync.WaitGroup
}

// addTo gives each target the results so far, and follows the set of servers.
func (c *callers) addTo(ctx context.Context, targets []facts.Target) {
	current, results := map[netip.AddrPort]*caller{}, map[netip.AddrPort]*facts.Probe{}
	for i := range targets {
		target := &targets[i]
		if !target.Address.IsValid() || outOfReach(target) || target.Mount != nil && !target.Mount.OverRDMA() {
			continue
		}
		server := netip.AddrPortFrom(target.Address, uint16(target.Port))
		if current[server] == nil {
			if current[server] = c.byServer[server]; current[server] == nil {
				current[server] = c.start(ctx, *target)
			}
			results[server] = current[server].take(c.interval)
		}
		target.Probe = results[server]
	}
	for server, unneeded := range c.byServer {
		if current[server] == nil {
			unneeded.stop()
		}
	}
	c.byServer = current
}

func (c *callers) start(ctx context.Context, target facts.Target) *caller {
	ctx, stop := context.WithCancel(ctx)
	started := &caller{stop: stop, lastEnded: time.Now()}
	if target.Mount != nil {
		target.Mount = new(*target.Mount)
	}
	c.running.Go(func() {
		defer crash.Guard()
		started.run(ctx, &target, c.interval)
	})
	return started
}

// close lets the callers disconnect.
func (c *callers) close() {
	c.addTo(context.Background(), nil)
	c.running.Wait()
}

type caller struct {
	stop context.CancelFunc

	mutex sync.Mutex
	// worst is the call that says most among those since the last sample. It has been reported if stale is set.
	worst     *facts.Attempt
	stale     bool
	lastEnded time.Time
	// outage is what a full probe saw since the server stopped answering.
	outage *facts.Probe
}

// run has a lost call looked into by a probe, which tells a dead path from a filter or a stopped nfsd.
func (c *caller) run(ctx context.Context, target *facts.Target, interval time.Duration) {
	var (
		probing    sync.WaitGroup
		lastProbe  time.Time
		lastLoss   time.Time
		endProbing = func() {}
	)
	for call := range nfsrdma.Ping(ctx, target, 0, interval) {
		if call.Arrived() {
			endProbing()
			if time.Since(lastLoss) >= recovery {
				lastProbe = time.Time{}
			}
			c.record(call)
			continue
		}
		lastLoss = time.Now()
		if call.Failure.Obstacle == "" && time.Since(lastProbe) >= probeInterval {
			probing.Wait()
			probeCtx, cancel := context.WithCancel(ctx)
			lastProbe, endProbing = time.Now(), cancel
			probing.Go(func() {
				defer crash.Guard()
				defer cancel()
				c.probe(probeCtx, target)
			})
		}
		c.record(call)
	}
	probing.Wait()
}

func (c *caller) probe(ctx context.Context, target *facts.Target) {
	limited, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	result := nfsrdma.Probe(limited, target, nil)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// A probe that got through saw the outage end, which its checks would take for a flaky path.
	if limited.Err() == nil && !result.Connected() {
		c.outage = result
	}
}

func (c *caller) record(call facts.Attempt) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.worst == nil || c.stale || !call.Arrived() || c.worst.Arrived() && call.Took > c.worst.Took {
		c.worst = &call
	}
	c.stale, c.lastEnded = false, time.Now()
	if call.Arrived() {
		c.outage = nil
	}
}

// take returns nil until a call has ended. While one is under way, the last result stands.
func (c *caller) take(interval time.Duration) *facts.Probe {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.stale = true; time.Since(c.lastEnded) > interval+2*probeLimit {
		c.worst = &facts.Attempt{Failure: &facts.CallFailure{
			TimedOut: true, Message: "the call is stuck in this host's RDMA driver",
		}}
	}
	switch call := c.worst; {
	case call == nil:
		return nil
	case call.Arrived():
		return &facts.Probe{Pings: &facts.Pings{Sent: 1, Answered: 1, Min: call.Took, Mean: call.Took, Max: call.Took}}
	case call.Failure.Obstacle != "":
		return &facts.Probe{NotRun: call.Failure.Obstacle}
	}
	result := *cmp.Or(c.outage, &facts.Probe{})
	result.Pings = &facts.Pings{Sent: 1, LastLoss: c.worst.Failure}
	return &result
}
