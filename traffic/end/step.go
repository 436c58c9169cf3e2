package end

import (
	"context"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
)

// maxRoundTrips bounds a latency test's samples.
const maxRoundTrips = 200_000

var operations = map[facts.Verb]verbs.Operation{
	facts.VerbSend: verbs.Send, facts.VerbWrite: verbs.Write, facts.VerbRead: verbs.Read,
}

// Part is one end's part in a step.
type Part struct {
	end             *End
	step            wire.Step
	leads, receives bool
}

// Prepare lays the payload out. Both ends must have prepared before either plays.
func (e *End) Prepare(step wire.Step, server bool) Part {
	echoed := step.Purpose == facts.ForLatency
	part := Part{end: e, step: step, leads: step.ServerLeads() == server, receives: step.ToServer == server || echoed}
	if step.ToServer != server || echoed {
		payload(step.Seed).fill(e.pump.Out()[:step.Size])
	}
	if part.receives {
		payload(step.Seed).spoil(e.pump.In()[:step.Size])
	}
	return part
}

// Play moves the bytes, and compares those that arrived here.
func (p Part) Play(ctx context.Context, peer verbs.Target) wire.Outcome {
	ctx, cancel := context.WithTimeout(ctx, p.step.Timeout)
	defer cancel()
	result, err := p.end.pump.Run(ctx, p.flow(), peer)
	outcome := wire.Outcome{
		Messages: result.Messages, Elapsed: result.Elapsed, LongestWait: result.LongestGap,
		Latency: summarise(result.RoundTrips),
	}
	if err == nil && p.receives {
		outcome.Corruption = payload(p.step.Seed).compare(p.end.pump.In()[:p.step.Size])
	}
	return p.end.Conclude(outcome, err)
}

func (p Part) flow() verbs.Flow {
	flow := verbs.Flow{Operation: operations[p.step.Operation], Size: p.step.Size, Count: 1}
	leader, follower := verbs.Stream, verbs.Sink
	switch p.step.Purpose {
	case facts.ForBandwidth:
		flow.Count, flow.Duration, flow.Spin = math.MaxInt, p.step.Duration, spin()
	case facts.ForLatency:
		flow.Count, flow.Duration, flow.Spin = maxRoundTrips, p.step.Duration, spin()
		leader, follower = verbs.Ping, verbs.Echo
	}
	if flow.Role = follower; p.leads {
		flow.Role = leader
	}
	return flow
}

// spin is how long a measurement polls before it sleeps. An interrupt takes longer than an adapter's
// round trip, but on a single CPU polling would starve the driver that it waits for.
func spin() time.Duration {
	if runtime.NumCPU() == 1 {
		return 0
	}
	return 500 * time.Microsecond
}

// summarise halves the round trips, as perftest does, and takes percentiles by nearest rank.
func summarise(roundTrips []time.Duration) *facts.Latency {
	if len(roundTrips) == 0 {
		return nil
	}
	slices.Sort(roundTrips)
	percentile := func(p int) time.Duration { return roundTrips[(len(roundTrips)*p+99)/100-1] / 2 }
	return &facts.Latency{Median: percentile(50), P99: percentile(99), Max: percentile(100)}
}
