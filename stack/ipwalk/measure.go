package ipwalk

import (
	"context"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// followRoCE sends each router that answers a probe like the mount's packets, small and then at full size. Where
// there are several ways, it is this probe's router that counts.
func (t *tracer) followRoCE(ctx context.Context) {
	for ttl := range t.walk.Out.Hops {
		hop := &t.walk.Out.Hops[ttl]
		if hop.Kind != facts.HopRouter || t.expiryAt(ttl) == nil {
			continue
		}
		passing := t.scout
		if t.walk.Fabric == topology.RoCE && t.has(roce) {
			var answer *packet
			if hop.Probes.RoCE, answer = t.tryPassing(ctx, roce, ttl, 0); answer != nil {
				passing, hop.Address, hop.Probes.RoundTrip = roce, answer.from, answer.took
			}
		}
		hop.Probes.LargePassing, _ = t.tryPassing(ctx, passing, ttl, t.walk.Probing.FullSize)
	}
	t.noteTooBig()
}

// tryPassing repeats a probe until the router at its TTL answers, and returns that probe, or nil. The first has no
// control, which would cost a sound router one more complaint.
func (t *tracer) tryPassing(ctx context.Context, k kind, ttl, size int) (facts.Tries, *packet) {
	const most = 4
	var tries facts.Tries
	for tries.Sent < most {
		p, control := t.probe(k, t.server, ttl, size), &packet{}
		if p.sent.IsZero() {
			break
		}
		tries.Sent++
		if tries.Sent > 1 {
			control = t.probe(t.scout, t.server, ttl, 0)
		}
		t.await(ctx, t.patience, func() bool { return p.arrived() || p.outcome == tooBig })
		switch {
		case p.arrived():
			tries.Answered++
			return tries, p
		case p.outcome == tooBig:
			return tries, nil
		case control.arrived():
			tries.Controls++
		}
	}
	return tries, nil
}

func (t *tracer) noteTooBig() {
	if p := t.first(func(p *packet) bool { return p.outcome == tooBig }); p != nil {
		t.walk.Probing.TooBig = &facts.TooBig{From: p.from, MTU: p.mtu}
	}
}

// addressee is a hop that probes are addressed to, and those probes in pairs.
type addressee struct {
	*facts.Hop
	kind  kind
	pairs [][2]*packet
}

// addressees leaves out the routers if there are no echoes: a datagram would use up their complaints.
func (t *tracer) addressees() (all []*addressee) {
	for i := range t.walk.Out.Hops {
		switch hop := &t.walk.Out.Hops[i]; {
		case hop.Probes == nil || !hop.Address.IsValid():
		case hop.Kind == facts.HopHost:
			all = append(all, &addressee{Hop: hop, kind: t.scout})
		case t.has(echo):
			all = append(all, &addressee{Hop: hop, kind: echo})
		}
	}
	return all
}

// sendPair sends a probe of this size, and right behind it a small one.
func (t *tracer) sendPair(a *addressee, size int) {
	pair := [2]*packet{t.probe(a.kind, a.Address, usualTTL, size), t.probe(a.kind, a.Address, usualTTL, 0)}
	if !pair[0].sent.IsZero() && !pair[1].sent.IsZero() {
		a.pairs = append(a.pairs, pair)
	}
}

// answers counts those to the first or to the second of some pairs.
func answers(pairs [][2]*packet, half int) (count int) {
	for _, pair := range pairs {
		if pair[half].outcome == reached {
			count++
		}
	}
	return count
}

func (a *addressee) noteRoundTrips() {
	for _, pair := range a.pairs {
		for _, p := range pair {
			if p.outcome == reached && (a.Probes.RoundTrip == 0 || p.took < a.Probes.RoundTrip) {
				a.Probes.RoundTrip = p.took
			}
		}
	}
}

// trySizes sends each hop full-sized probes until it answers one.
func (t *tracer) trySizes(ctx context.Context) {
	const rounds, apart = 10, 40 * time.Millisecond
	all := t.addressees()
	waits := func(a *addressee) bool { return answers(a.pairs, 0) == 0 }
	allAnswered := func() bool { return !slices.ContainsFunc(all, waits) }
	for range rounds {
		for _, a := range all {
			if waits(a) {
				t.sendPair(a, t.walk.Probing.FullSize)
			}
		}
		t.await(ctx, apart, allAnswered)
	}
	t.await(ctx, t.patience, allAnswered)
	for _, a := range all {
		a.Probes.Large = facts.Tries{Sent: len(a.pairs), Answered: answers(a.pairs, 0), Controls: answers(a.pairs, 1)}
		a.noteRoundTrips()
	}
	t.noteTooBig()
}

// countLosses sends each hop a hundred echoes in a second, and goes on for longer if the server misses any.
func (t *tracer) countLosses(ctx context.Context) {
	const pairsInARound, rounds, apart = 50, 3, 20 * time.Millisecond
	all := slices.DeleteFunc(t.addressees(), func(a *addressee) bool {
		return a.kind != echo || a.Probes.Large.Answered+a.Probes.Large.Controls == 0
	})
	if len(all) == 0 || all[len(all)-1].Kind != facts.HopHost {
		return // What routers lose says nothing by itself.
	}
	server := all[len(all)-1]
	lost := func(a *addressee) int { return 2*len(a.pairs) - answers(a.pairs, 0) - answers(a.pairs, 1) }
	for round := 0; round == 0 || round < rounds && lost(server) > 0 && ctx.Err() == nil; round++ {
		for range pairsInARound {
			for _, a := range all {
				t.sendPair(a, 0)
			}
			t.await(ctx, apart, nil)
		}
		t.await(ctx, t.patience, func() bool { return lost(server) == 0 })
	}
	// On a starved host the last answers are merely late.
	t.await(ctx, 2*t.patience, func() bool {
		return !slices.ContainsFunc(all, func(a *addressee) bool { return lost(a) > 0 })
	})
	for _, a := range all {
		a.Probes.Echoes = facts.Echoes{Sent: 2 * len(a.pairs), Answered: 2*len(a.pairs) - lost(a)}
		isBroken := func(pair [2]*packet) bool { return pair[0].outcome != reached || pair[1].outcome != reached }
		if first := slices.IndexFunc(a.pairs, isBroken); first >= 0 {
			a.Probes.Echoes.Firsts, a.Probes.Echoes.Seconds = answers(a.pairs[first+1:],
				0), answers(a.pairs[first+1:], 1)
		}
		a.noteRoundTrips()
	}
}
