package probe

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/ladder"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/filerule"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpcrdma"
)

const (
	// smallest is the first size. Anything less is no larger than the calls that came before.
	smallest = 512
	// fullPacket is the largest payload of an RDMA packet.
	fullPacket = 4096
	// unadvertised is the largest call to a server that has named no limit. Every NFS server takes it.
	unadvertised = 32 << 10

	// A server that cannot deliver a reply may repeat it in a tight loop until we hang up, so the first
	// wait is just longer than the transport's own retries. The second allows for a slow host.
	firstTimeout  = 2500 * time.Millisecond
	secondTimeout = 3500 * time.Millisecond

	repeatSize   = 16 << 10
	repeatCount  = 40
	repeatBudget = 3 * time.Second
	// enoughStalls shows a path to be slow or lossy. More calls, and larger ones, would only cost time.
	enoughStalls = 5
)

// direction picks one of the two climbs, and the size that it has proven.
type direction func(*facts.Probe) (*facts.Climb, *int)

func toServer(r *facts.Probe) (*facts.Climb, *int)   { return &r.ToServer, &r.ProvenToServer }
func fromServer(r *facts.Probe) (*facts.Climb, *int) { return &r.FromServer, &r.ProvenFromServer }

// limits returns the largest transfers that a mount of the target makes.
func (p *prober) limits() nfs.Limits {
	limits := p.client.Limits()
	if mount := p.target.Mount; mount != nil && mount.RSize > 0 && mount.WSize > 0 {
		// A tiny rsize must not hide a path that loses full packets: directory listings fill them too.
		return nfs.Limits{Read: max(mount.RSize, unadvertised), Write: max(mount.WSize, unadvertised)}
	}
	if limits.Write == 0 {
		return nfs.Limits{Read: unadvertised, Write: unadvertised}
	}
	return limits
}

// rpcSize makes a message that goes by Send exactly size bytes long, with its transport header.
func rpcSize(size, inline int) int {
	if size <= inline {
		return size - rpcrdma.HeaderSize
	}
	return size
}

// climbToServer sends padded NULL calls. Like the other climbs it reports whether nothing was lost for good.
func (p *prober) climbToServer(ctx context.Context) bool {
	send := func(size int) error { return p.client.Null(ctx, rpcSize(size, p.inlineToServer), false) }
	// Padding is not in the protocol. Whether this server takes it, inline and in a
	// Read chunk, is settled with calls that are too small for any path to lose.
	const slightlyPadded = 128
	limit := p.limits().Write
	if !p.takes(ctx, func() error { return p.client.Null(ctx, slightlyPadded, false) }) {
		p.stop(ctx, toServer, "the server refuses larger test calls")
		return p.reconnect(ctx)
	}
	if !p.takes(ctx, func() error { return p.client.Null(ctx, slightlyPadded, true) }) {
		p.stop(ctx, toServer, "the server refuses test calls that it must fetch by RDMA Read")
		if limit = p.inlineToServer; !p.reconnect(ctx) {
			return false
		}
	}
	return p.climb(ctx, toServer, "NULL", limit, send)
}

func (p *prober) takes(ctx context.Context, call func() error) bool {
	for range 2 {
		p.client.RPC.Timeout = p.patience(firstTimeout)
		if step := attempt(0, call); crossed(step) || step.Arrived() || ctx.Err() != nil {
			return crossed(step)
		}
	}
	return false
}

// patience stretches a timeout for a server that is slow to answer even small calls.
func (p *prober) patience(timeout time.Duration) time.Duration {
	var slowest time.Duration
	for _, null := range p.result.Nulls {
		if null.Arrived() {
			slowest = max(slowest, null.Took)
		}
	}
	return timeout + min(4*slowest, timeout)
}

// crossed says whether a NULL call reached the server's RPC layer, which may well refuse it.
func crossed(step facts.Attempt) bool {
	return step.Arrived() && (step.Failure == nil || step.Failure.HeaderError == 0)
}

// giveUp is a reason to end a climb that says nothing about the path.
type giveUp string

func (g giveUp) Error() string { return string(g) }

const (
	errFileShrank   giveUp = "the file shrank"
	errSlowStorage  giveUp = "the same call fails over TCP too"
	errNothingLarge giveUp = "a short search found no long directory, and no large file that " + filerule.Description
)

// climb tries each size above the proven one, up to limit.
func (p *prober) climb(ctx context.Context, way direction, method string, limit int, call func(size int) error) bool {
	_, proven := way(&p.result)
	for _, size := range ladder.Sizes(limit) {
		if size < smallest || size <= *proven {
			continue
		}
		if size > repeatSize && (time.Since(p.started) > budget || p.result.Stalls() >= enoughStalls) {
			p.stop(ctx, way, "the path is too slow to try larger sizes in time")
			return true
		}
		if goOn, intact := p.step(ctx, way, method, size, call); !goOn {
			return intact
		}
	}
	return true
}

// step tries one size. A loss may be chance, so it is tried again on a new connection.
func (p *prober) step(
	ctx context.Context, way direction, method string, size int, call func(size int) error,
) (goOn, intact bool) {
	for _, timeout := range []time.Duration{firstTimeout, secondTimeout} {
		p.client.RPC.Timeout = p.patience(timeout)
		var err error
		step := attempt(size, func() error { err = call(size); return err })
		_, pointless := errors.AsType[giveUp](err)
		passed := step.Failure == nil || method == "NULL" && crossed(step)
		if failure := step.Failure; !passed && (pointless || failure.Obstacle != "" || failure.Answered()) {
			p.stop(ctx, way, cmp.Or(failure.Obstacle, failure.Message))
			return false, true
		}
		p.record(ctx, func(r *facts.Probe) {
			climb, proven := way(r)
			climb.Method, climb.Steps = method, append(climb.Steps, step)
			if passed {
				*proven = size
			}
		})
		if passed {
			return true, true
		}
		if !p.reconnect(ctx) {
			p.stop(ctx, way, "the server no longer answers small calls")
			return false, false
		}
	}
	p.record(ctx, func(r *facts.Probe) {
		climb, _ := way(r)
		climb.Lost = size
	})
	return false, false
}

func (p *prober) stop(ctx context.Context, way direction, reason string) {
	p.record(ctx, func(r *facts.Probe) {
		climb, _ := way(r)
		climb.Stopped = reason
	})
}

// repeat makes calls of one size and several packets, whose times show what retransmissions cost.
func (p *prober) repeat(ctx context.Context) {
	size, started := min(repeatSize, p.result.ProvenToServer), time.Now()
	// A reply that is lost stalls a call and raises only the server's counters, so stalls alone do not settle it.
	settled := func() bool {
		if p.result.Stalls() < enoughStalls {
			return false
		}
		p.count(ctx)
		return p.resent() >= enoughStalls
	}
	for i := 0; i < repeatCount && time.Since(started) < repeatBudget && !settled(); i++ {
		call := attempt(size, func() error { return p.client.Null(ctx, size, false) })
		p.record(ctx, func(r *facts.Probe) { r.Repeats = append(r.Repeats, call) })
		if !call.Arrived() {
			return
		}
	}
}
