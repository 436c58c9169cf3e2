package ipwalk

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	// usualTTL gets a probe to its destination.
	usualTTL = 64
	mostHops = 24
	// leastPatience is how long an answer is waited for on a short way.
	leastPatience = 250 * time.Millisecond
)

// tracer makes the probes of one walk. Routers ration their complaints (Linux: six, and then one a second), so it
// draws three from each where all is well.
type tracer struct {
	wire
	// walk starts with this host as its only hop. Until LLDP adds to it, hop i is where a TTL of i ends.
	walk            *facts.Walk
	server, gateway netip.Addr
	answersTCP      func(context.Context) bool

	// scout is the kind of ordinary probe that the server answers.
	scout    kind
	patience time.Duration
	// toServer has all probes that were addressed to the server.
	toServer []*packet
}

// run reports whether all stages came to their end.
func (t *tracer) run(ctx context.Context, publish func(facts.Walk)) bool {
	t.patience = leastPatience
	for _, stage := range []func(context.Context){t.findHops, t.followRoCE, t.trySizes, t.countLosses} {
		stage(ctx)
		if ctx.Err() != nil {
			return false
		}
		publish(*t.walk)
		if t.walk.Out.End != facts.WayArrived && !t.walk.Probing.AnswersTCP {
			break
		}
	}
	return true
}

// probe sends a packet. One that this host's own firewall or a full queue stops has no time of sending.
func (t *tracer) probe(k kind, to netip.Addr, ttl, size int) *packet {
	p := &packet{kind: k, to: to, ttl: ttl, size: size}
	if t.send(p) != nil {
		p.sent = time.Time{}
		return p
	}
	t.walk.Queries++
	if to == t.server {
		t.toServer = append(t.toServer, p)
	}
	return p
}

// ask sends a probe towards the server, and waits for its answer.
func (t *tracer) ask(ctx context.Context, k kind, ttl, size int, limit time.Duration) *packet {
	p := t.probe(k, t.server, ttl, size)
	t.await(ctx, limit, func() bool { return p.outcome != unanswered || p.sent.IsZero() })
	return p
}

// first returns the answered probe to the server that has the lowest TTL among those that match, or nil.
func (t *tracer) first(matches func(*packet) bool) (lowest *packet) {
	for _, p := range t.toServer {
		if p.outcome != unanswered && matches(p) && (lowest == nil || p.ttl < lowest.ttl) {
			lowest = p
		}
	}
	return lowest
}

func (t *tracer) arrival() *packet {
	return t.first(func(p *packet) bool { return p.outcome == reached })
}

func (t *tracer) expiryAt(ttl int) *packet {
	return t.first(func(p *packet) bool { return p.outcome == expired && p.ttl == ttl })
}

// rejection is a router's, and not this host's own word that its neighbour does not answer.
func (t *tracer) rejection() *packet {
	return t.first(func(p *packet) bool {
		return (p.outcome == noRoute || p.outcome == prohibited) && p.from != t.walk.Out.Hops[0].Address
	})
}

// greet finds the kind of probe that the server answers, and how long that takes.
func (t *tracer) greet(ctx context.Context) {
	const tries, apart, longest = 5, 60 * time.Millisecond, 700 * time.Millisecond
	isAnswered := func() bool { return t.arrival() != nil }
	for _, k := range []kind{echo, datagram} {
		if !t.has(k) {
			continue
		}
		t.scout = k
		for try := 0; try < tries && t.first(func(p *packet) bool { return p.kind == k }) == nil; try++ {
			t.ask(ctx, k, usualTTL, 0, apart)
		}
		t.await(ctx, longest, isAnswered)
		if answer := t.arrival(); answer != nil {
			t.scout, t.patience = answer.kind, max(leastPatience, 3*answer.took)
			return
		}
	}
}

// findHops raises the TTL until the server answers, and then asks again where no answer came.
func (t *tracer) findHops(ctx context.Context) {
	const rounds, apart = 5, 30 * time.Millisecond
	t.greet(ctx)
	for round := range rounds {
		for ttl := 1; ttl <= t.farthest(round == 0); ttl++ {
			if t.expiryAt(ttl) == nil {
				t.ask(ctx, t.scout, ttl, 0, apart)
			}
		}
		t.await(ctx, t.patience, t.knowsEveryHop)
		if t.knowsEveryHop() || ctx.Err() != nil {
			break
		}
	}
	t.listHops()
	if t.walk.Out.End != facts.WayArrived {
		t.walk.Probing.AnswersTCP = t.answersTCP(ctx)
		t.await(ctx, 0, nil) // A router takes three seconds to give up on its neighbour.
		t.listHops()
	}
}

// farthest is the highest TTL that may still show a router. With patience, it looks far past the silent ones.
func (t *tracer) farthest(patiently bool) int {
	if p := t.arrival(); p != nil && p.ttl <= mostHops {
		return p.ttl - 1
	}
	if ttl := t.loopAt(); ttl > 0 {
		return ttl
	}
	if p := t.rejection(); p != nil && p.ttl <= mostHops {
		return p.ttl - 1
	}
	beyond := 3
	if patiently {
		beyond = 8
	}
	return min(t.lastRouter()+beyond, mostHops)
}

func (t *tracer) lastRouter() int {
	for ttl := mostHops; ttl > 0; ttl-- {
		if t.expiryAt(ttl) != nil {
			return ttl
		}
	}
	return 0
}

// loopAt returns the TTL at which a router shows again after another, or 0. Twice in a row is no loop: some count
// a packet twice.
func (t *tracer) loopAt() int {
	var seen []netip.Addr
	for ttl := 1; ttl <= mostHops; ttl++ {
		p := t.expiryAt(ttl)
		if p == nil {
			continue
		}
		if slices.Contains(seen, p.from) && p.from != seen[len(seen)-1] {
			return ttl
		}
		seen = append(seen, p.from)
	}
	return 0
}

func (t *tracer) knowsEveryHop() bool {
	for ttl := range t.farthest(false) {
		if t.expiryAt(ttl+1) == nil {
			return false
		}
	}
	return true
}

func (t *tracer) listHops() {
	way := &t.walk.Out
	arrival, rejection, routers := t.arrival(), t.rejection(), t.lastRouter()
	switch {
	case arrival != nil && arrival.ttl <= mostHops:
		way.End, routers = facts.WayArrived, arrival.ttl-1
	case arrival != nil:
		way.End = facts.WayArrived
	case t.loopAt() > 0:
		way.End, routers = facts.WayLoop, t.loopAt()
	case rejection == nil:
		way.End = facts.WaySilent
	case rejection.outcome == noRoute:
		way.End = facts.WayNoRoute
	default:
		way.End = facts.WayRefused
	}

	way.Hops = way.Hops[:1]
	for ttl := 1; ttl <= routers; ttl++ {
		hop := facts.Hop{Kind: facts.HopRouter, Probes: &facts.HopProbes{}}
		if p := t.expiryAt(ttl); p != nil {
			hop.Address, hop.Probes.RoundTrip = p.from, p.took
		} else if ttl == 1 {
			hop.Address = t.gateway
		}
		way.Hops = append(way.Hops, hop)
	}
	end := func(kind facts.HopKind, p *packet) {
		way.Hops = append(way.Hops, facts.Hop{Kind: kind, Address: p.from, Probes: &facts.HopProbes{RoundTrip: p.took}})
	}
	switch way.End {
	case facts.WayArrived:
		end(facts.HopHost, arrival)
	case facts.WayNoRoute, facts.WayRefused:
		if way.Hops[len(way.Hops)-1].Address != rejection.from {
			end(facts.HopRouter, rejection)
		}
	default:
	}
}
