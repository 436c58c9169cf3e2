// Package probe tests a server with the built-in NFS client. It needs nothing on the server,
// writes nothing, and judges nothing: it fills a facts.Probe.
package probe

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/neighbour"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpcrdma"
)

const (
	// connects is enough to meet a fault that takes every other connection, nine times in ten.
	connects = 5
	// connectsBudget spares a server that is slow to accept, for which each connection is costly.
	connectsBudget = 1500 * time.Millisecond
	// budget is the time after which no larger size is begun, so that a slow path leaves time for other tests.
	budget = 8 * time.Second
)

type prober struct {
	target  *facts.Target
	started time.Time
	// client is the one over RDMA.
	client *nfs.Client
	dialer *rpcrdma.Dialer
	// inlineToServer and inlineToClient are those of the latest connection.
	inlineToServer, inlineToClient int
	// portCounters is the reading of the port's counters that the next change is measured from.
	portCounters facts.Counters
	// tcpDone is closed when the calls over TCP are over.
	tcpDone chan struct{}
	signs
	askNextHop func(context.Context, *facts.Path, netip.Addr, neighbour.Audience) *facts.NextHop

	mutex   sync.Mutex
	result  facts.Probe
	publish func(*facts.Probe)
}

func newProber(ctx context.Context, target *facts.Target, publish func(*facts.Probe)) *prober {
	p := &prober{target: target, started: time.Now(), publish: publish, tcpDone: make(chan struct{})}
	p.signs, p.askNextHop = newSigns(), neighbour.Ask
	dialer := builtinclient.Dialer(target)
	dialer.GiveUp = p.giveUpRDMA.raised
	dialer.Observe = func(conn *rpcrdma.Conn, took time.Duration, err error) { p.recordConnect(ctx, conn, took, err) }
	config := builtinclient.Config(target)
	config.Dial = dialer.Dial
	p.client, p.dialer = nfs.New(config), dialer
	return p
}

// Run probes the target's server over RDMA and TCP. It hands publish, which may be nil, a copy of the results after
// each step.
func Run(ctx context.Context, target *facts.Target, publish func(*facts.Probe)) *facts.Probe {
	p := newProber(ctx, target, publish)
	var beside sync.WaitGroup
	started := p.started
	beside.Go(func() { p.overTCP(ctx) })
	beside.Go(func() { p.heedFirewall(ctx, started) })
	beside.Go(func() { p.explainSilence(ctx, started) })
	p.overRDMA(ctx)
	p.rdmaDone.raise()
	if p.soFar().Connected() {
		p.stopAwaitingTCP(ctx, started) // It is filtered, and a mount does without it.
	}
	beside.Wait()
	p.timeWithoutRDMA(ctx)
	p.followUpNextHop(ctx)
	p.listExports(ctx, builtinclient.OverTCP(target))
	p.record(ctx, func(r *facts.Probe) { r.Finished = true })
	return &p.result
}

func (p *prober) overRDMA(ctx context.Context) {
	if err := verbs.Load(); err != nil {
		p.record(ctx, func(r *facts.Probe) { r.NotRun = err.Error() })
		return
	}
	defer p.close(ctx, p.client)
	defer p.count(ctx)
	if !p.connectRepeatedly(ctx) {
		return
	}
	p.awaitMaker(ctx)
	p.timeSmallCalls(ctx, p.client, p.result.Nulls[len(p.result.Nulls)-1].Took)
	p.started = time.Now() // A slow connect says nothing about the time that transfers take.
	if p.target.Export != "" {
		access := p.reachExport(ctx, p.client)
		p.record(ctx, func(r *facts.Probe) { r.ExportOverRDMA = access })
	}
	intact := p.climbToServer(ctx) && p.climbFromServer(ctx)
	if intact {
		p.timeLargeCalls(ctx)
	}
	p.count(ctx)
	if intact && (p.resent() > 0 || p.result.Stalls() >= enoughStalls) {
		p.repeat(ctx)
	}
	if intact {
		p.exploreWanted(ctx, p.client, p.result.ExportOverRDMA)
	}
}

func (p *prober) resent() uint64 {
	return counters.Sum(counters.Of(p.result.CounterChanges, counters.Loss))
}

// count adds how far the port's counters have risen since the last count.
func (p *prober) count(ctx context.Context) {
	endpoint := p.result.Endpoint
	if endpoint == nil {
		return
	}
	now := counters.Read("/", endpoint.Device, endpoint.Port)
	changes := counters.OfTransfers(now.Since(p.portCounters))
	p.portCounters = now
	for name, earlier := range p.result.CounterChanges {
		changes[name] += earlier
	}
	if len(changes) > 0 {
		p.record(ctx, func(r *facts.Probe) { r.CounterChanges = changes })
	}
}

// connectRepeatedly makes a call on each of several connections, and leaves the last one open.
func (p *prober) connectRepeatedly(ctx context.Context) (connected bool) {
	for i := 0; i < connects && (i == 0 || time.Since(p.started) < connectsBudget); i++ {
		p.client.RPC.Close()
		null := p.null(ctx)
		// Silence has taken seconds, in which the request was repeated.
		if failure := null.Failure; ctx.Err() != nil ||
			!null.Arrived() && (failure.Obstacle != "" || null.Took > time.Second) {
			break
		}
	}
	return p.result.Connected() && ctx.Err() == nil && (p.client.RPC.Transport() != nil || p.reconnect(ctx))
}

// reconnect reports whether the server answers a small call on a new connection. It insists, as long as it is refused
// quickly.
func (p *prober) reconnect(ctx context.Context) bool {
	for range connects {
		if null := p.null(ctx); null.Arrived() || null.Took > time.Second || ctx.Err() != nil {
			return null.Arrived()
		}
	}
	return false
}

// null connects if need be, and makes a small call.
func (p *prober) null(ctx context.Context) facts.Attempt {
	if connect := attempt(0, func() error { return p.client.RPC.Connect(ctx) }); connect.Failure != nil {
		return connect
	}
	null := attempt(0, func() error { return p.client.Null(ctx, 0, false) })
	p.record(ctx, func(r *facts.Probe) { r.Nulls = append(r.Nulls, null) })
	return null
}

func (p *prober) recordConnect(ctx context.Context, conn *rpcrdma.Conn, took time.Duration, err error) {
	connect := facts.Attempt{Began: time.Now().Add(-took), Took: took, Failure: builtinclient.Failure(err)}
	p.record(ctx, func(r *facts.Probe) {
		switch {
		case err == nil:
			p.heardRDMA.raise()
			r.Endpoint = new(conn.Endpoint())
			p.inlineToServer, p.inlineToClient = conn.InlineToServer, conn.InlineToClient
		case connect.Failure.Obstacle != "":
			if len(r.Connects) == 0 && connect.Failure.RDMA != nil {
				r.NotRun = connect.Failure.RDMA.Message
			}
			return
		default:
			r.Endpoint = cmp.Or(r.Endpoint, endpointOf(err))
		}
		r.Connects = append(r.Connects, connect)
	})
	if err == nil && p.portCounters == nil {
		p.count(ctx)
	}
}

func (p *prober) close(ctx context.Context, client *nfs.Client) {
	if client.Close(ctx) != nil {
		p.record(context.WithoutCancel(ctx), func(r *facts.Probe) { r.LeftSession = true })
	}
}

// record changes the results and publishes them. After ctx has ended it does not: a call that
// was cut short by the run's own deadline says nothing about the server.
func (p *prober) record(ctx context.Context, change func(*facts.Probe)) {
	if ended(ctx) {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	change(&p.result)
	if p.publish != nil {
		p.publish(snapshot(&p.result))
	}
}

// ended does not wait for the context's timer, which may fire after that of a socket.
func ended(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ctx.Err() != nil || ok && !time.Now().Before(deadline)
}

// snapshot copies the results. Lists only grow and nothing else is changed in place, so a shallow copy will do.
func snapshot(r *facts.Probe) *facts.Probe {
	c := *r
	for _, list := range []*[]facts.Attempt{&c.Connects, &c.Nulls, &c.Repeats, &c.ToServer.Steps, &c.FromServer.Steps} {
		*list = slices.Clip(*list)
	}
	return &c
}

func attempt(size int, call func() error) facts.Attempt {
	started := time.Now()
	err := call()
	return facts.Attempt{Size: size, Began: started, Took: time.Since(started), Failure: builtinclient.Failure(err)}
}

func endpointOf(err error) *facts.Endpoint {
	if failure, ok := errors.AsType[*verbs.Error](err); ok && failure.Endpoint.Device != "" {
		return new(failure.Endpoint)
	}
	return nil
}
