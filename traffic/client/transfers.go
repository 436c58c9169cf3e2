package client

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/ladder"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

const (
	// maxSetbacks is how many connections the ladder may lose before it gives up.
	maxSetbacks = 3
	// latencySize is that of ib_send_lat.
	latencySize = 2
	// shortestMeasurement is the least that is worth reporting.
	shortestMeasurement = 20 * time.Millisecond
)

// everyWay returns each operation in each direction. The first is a Send to the server, with which
// every connection must begin.
func everyWay(purpose facts.Purpose, size int) (steps []wire.Step) {
	for _, operation := range []facts.Verb{facts.VerbSend, facts.VerbWrite, facts.VerbRead} {
		for _, toServer := range []bool{true, false} {
			steps = append(steps, wire.Step{Purpose: purpose, Operation: operation, ToServer: toServer, Size: size})
		}
	}
	return steps
}

// largest is the most that both ends have memory for.
func (c *client) largest() int { return min(c.end.Target().MaxSize, c.target.MaxSize) }

// climb sends each size in every way. It stops at a size that fails twice or arrives corrupted.
func (c *client) climb(ctx context.Context) error {
	top := min(c.test.MaxSize, c.largest())
	c.announce("sending rising sizes", "checking Send, Write and Read in both directions, up to "+units.Exact(top))
	setbacks := 0
	for _, size := range ladder.Sizes(top) {
		if size > c.largest() { // a new connection got less memory
			break
		}
		corrupted := false
		for _, step := range everyWay(facts.ForLadder, size) {
			transfer, err := c.transfer(ctx, step)
			if err == nil && transfer.Failed() {
				if setbacks++; setbacks > maxSetbacks {
					return nil
				}
				transfer, err = c.retry(ctx, step)
			}
			if err != nil || !c.end.Connected() {
				return err
			}
			corrupted = corrupted || transfer.Corruption != nil
		}
		if corrupted {
			return nil
		}
	}
	c.test.Climbed = true
	return nil
}

// retry repeats a step on a new connection, after one byte has passed: that tells a size that never
// arrives from a path that has died or loses packets by chance.
func (c *client) retry(ctx context.Context, step wire.Step) (facts.Transfer, error) {
	if err := c.connectRepeatedly(ctx, 1); err != nil || !c.end.Connected() {
		return facts.Transfer{}, err
	}
	opening := everyWay(facts.ForLadder, 1)[0]
	transfer, err := c.transfer(ctx, opening)
	if err != nil || transfer.Failed() || step == opening {
		return transfer, err
	}
	if step.Size > c.largest() { // the new connection got less memory
		c.end.Disconnect()
		return transfer, nil
	}
	return c.transfer(ctx, step)
}

// measure takes the latency and the bandwidth, more briefly than asked if time is short.
func (c *client) measure(ctx context.Context) error {
	size := min(c.Size, c.largest())
	latency := wire.Step{
		Purpose: facts.ForLatency, Operation: facts.VerbSend, ToServer: true, Size: min(latencySize, size),
	}
	steps := []wire.Step{latency}
	if size > latency.Size {
		latency.Size = size
		steps = append(steps, latency)
	}
	steps = append(steps, everyWay(facts.ForBandwidth, size)...)

	c.announce("measuring", "measuring latency and bandwidth at "+units.Exact(size))
	for i, step := range steps {
		// Half of a step's share is for what is still in flight when its time is up.
		step.Duration = min(c.Duration, c.timeLeft()/time.Duration(2*(len(steps)-i)))
		if step.Duration < min(shortestMeasurement, c.Duration) {
			return errOutOfTime
		}
		c.announce(words.Transfer(step.Transfer()), "")
		if transfer, err := c.transfer(ctx, step); err != nil || transfer.Failed() || transfer.Corruption != nil {
			return err
		}
	}
	return nil
}

// transfer makes and records one step.
func (c *client) transfer(ctx context.Context, step wire.Step) (facts.Transfer, error) {
	transfer := step.Transfer()
	c.during = words.Transfer(transfer)
	if c.timeLeft() <= 0 {
		return transfer, errOutOfTime
	}
	step.Seed, step.Timeout = rand.Uint64(), 2*step.Duration+c.stepTimeout
	part := c.end.Prepare(step, false)
	step.Timeout += serverGrace
	if _, err := c.ask(ctx, wire.Message{
		Kind: wire.KindStep, Step: step, Target: c.end.Target(),
	}, wire.KindReady); err != nil {
		return transfer, err
	}
	own, done, err := c.together(ctx, func(ctx context.Context) wire.Outcome { return part.Play(ctx, c.target) })
	if err != nil && own.Failure == nil {
		return transfer, err
	}

	leader := own
	if step.ServerLeads() {
		leader = done.Outcome
	}
	transfer.Messages, transfer.Elapsed = leader.Messages, leader.Elapsed
	transfer.LongestWait, transfer.Latency = leader.LongestWait, leader.Latency
	transfer.EndFailures = failures(own, done.Outcome)
	transfer.Corruption = cmp.Or(done.Outcome.Corruption, own.Corruption)
	c.test.Transfers = append(c.test.Transfers, transfer)
	return transfer, err
}
