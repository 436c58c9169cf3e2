// Package client leads a traffic test and records both ends' views. It judges nothing.
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/end"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

// Plan says what to test.
type Plan struct {
	// Peer names the server in the facts. Local and Remote are the two ends' addresses.
	Peer          string
	Local, Remote netip.Addr
	Wanted        facts.PortChoice
	NoCM          bool
	Connects      int
	// MaxSize is the ladder's top, and Size that of the measurements, which last for Duration each.
	// There are none if it is 0.
	MaxSize, Size int
	Duration      time.Duration
	Progress      func(line string, soFar facts.Traffic)
}

type client struct {
	Plan
	pace
	channel *wire.Channel
	terms   wire.Hello
	run     facts.Traffic
	// during is what is being done, for the record of a run that stops.
	during string

	// These belong to the test in progress.
	test   *facts.TrafficTest
	end    *end.End
	target verbs.Target
}

// Run tests over conn, which it closes. It returns by ctx's deadline with what it has.
func Run(ctx context.Context, conn net.Conn, plan Plan) facts.Traffic {
	c := &client{Plan: plan, pace: newPace(ctx), channel: wire.NewChannel(conn), run: facts.Traffic{Peer: plan.Peer}}
	defer c.channel.Close()

	err := c.greet(ctx)
	if err == nil {
		err = c.runTest(ctx, plan.NoCM, false)
	}
	if err == nil && !plan.NoCM && !c.everConnected() && !c.onIWARP() && !c.heldByFirewall() {
		err = c.runTest(ctx, true, true)
	}
	if err != nil {
		c.run.Halt = c.haltFor(err)
	}
	return c.run
}

func (c *client) greet(ctx context.Context) error {
	offer := wire.Offer("", max(c.MaxSize, c.Size), end.Window())
	answer, err := c.ask(ctx, wire.Message{Kind: wire.KindHello, Hello: offer}, wire.KindHello)
	if err != nil {
		return err
	}
	c.run.PeerName = answer.Hello.Host
	if c.terms, err = offer.Agree(answer.Hello); err != nil {
		return refusal(err.Error())
	}
	return nil
}

// runTest makes one test. A brief one only asks whether the fabric carries packets of full size.
func (c *client) runTest(ctx context.Context, noCM, brief bool) error {
	c.run.Tests = append(c.run.Tests, facts.TrafficTest{NoCM: noCM, MaxSize: c.MaxSize, AckTimeout: c.ackTimeout()})
	c.test = &c.run.Tests[len(c.run.Tests)-1]
	connects, measure := c.Connects, c.Duration > 0
	if brief {
		connects, measure, c.test.MaxSize = 1, false, min(c.MaxSize, 16<<10)
	}
	c.announce("looking for the device", "")
	c.end = end.New(c.Local, c.Wanted, c.terms)

	err := c.connectRepeatedly(ctx, connects)
	if err == nil && c.end.Connected() {
		err = c.climb(ctx)
	}
	if err == nil && c.test.Climbed && measure {
		err = c.measure(ctx)
	}

	c.test.Client = c.end.Report()
	c.end.Disconnect()
	if err != nil && !errors.Is(err, errOutOfTime) {
		return err
	}
	report, reportErr := c.ask(ctx, wire.Message{Kind: wire.KindReport}, wire.KindDone)
	if reportErr == nil {
		c.test.Server = report.End
	} else if err == nil {
		c.during, err = "fetching the server's counters", reportErr
	}
	return err
}

func (c *client) everConnected() bool {
	return slices.ContainsFunc(c.test.Connects, func(attempt facts.TrafficConnect) bool { return !attempt.Failed() })
}

func (c *client) heldByFirewall() bool {
	return slices.ContainsFunc(c.test.Connects, func(attempt facts.TrafficConnect) bool {
		return attempt.ClientFailure != nil && attempt.ClientFailure.OwnFirewall
	})
}

func (c *client) onIWARP() bool {
	return c.test.Client.Endpoint.Fabric == verbs.IWARP || c.test.Server.Endpoint.Fabric == verbs.IWARP
}

// announce says what comes next, with the facts that stand if it never returns.
func (c *client) announce(during, line string) {
	c.during = during
	if c.Progress == nil {
		return
	}
	soFar := c.run
	soFar.Tests = slices.Clone(c.run.Tests)
	soFar.Halt = &facts.TrafficHalt{Reason: facts.HaltUnfinished, During: during}
	c.Progress(words.Printable(line), soFar)
}

// refusal is the server's reason for turning us away.
type refusal string

func (r refusal) Error() string { return string(r) }

var errOutOfTime = errors.New("the time for the test ran out")

func (c *client) haltFor(err error) *facts.TrafficHalt {
	halt := &facts.TrafficHalt{Reason: facts.HaltPeerSilent, During: c.during, Message: err.Error()}
	_, refused := errors.AsType[refusal](err)
	switch {
	case errors.Is(err, context.Canceled):
		halt.Reason, halt.Message = facts.HaltOutOfTime, "the test was interrupted"
	case errors.Is(err, errOutOfTime), errors.Is(err, context.DeadlineExceeded):
		halt.Reason, halt.Message = facts.HaltOutOfTime, errOutOfTime.Error()
	case refused:
		halt.Reason = facts.HaltDeclined
	case errors.Is(err, wire.ErrMalformed), c.terms.Newest == 0:
		halt.Reason = facts.HaltStranger
	case wire.HungUp(err):
		halt.Reason, halt.Message = facts.HaltPeerClosed, "the server closed the test's TCP connection"
	}
	return halt
}

// ask sends a request and returns the answer, which is of one of the kinds given.
func (c *client) ask(ctx context.Context, request wire.Message, kinds ...wire.Kind) (wire.Message, error) {
	// If this fails, what the server sent before it hung up says more than the error does.
	_ = c.channel.Send(request)
	answer, err := c.channel.Receive(ctx, c.patience)
	if err != nil {
		return answer, err
	}
	return answer, expect(answer, kinds...)
}

func expect(answer wire.Message, kinds ...wire.Kind) error {
	switch {
	case slices.Contains(kinds, answer.Kind):
		return nil
	case answer.Kind == wire.KindRefusal:
		return refusal(answer.Refusal)
	}
	return fmt.Errorf("%w: it answered %.20q", wire.ErrMalformed, answer.Kind)
}

// together does this end's share while the server does its own, and returns both results.
// Whichever fails first interrupts the other, and then neither has a connection.
func (c *client) together(
	ctx context.Context, share func(context.Context) wire.Outcome,
) (own wire.Outcome, done wire.Message, err error) {
	work, cancel := context.WithDeadline(ctx, c.lastWork)
	defer cancel()
	failed := func(m wire.Message) bool { return m.Kind != wire.KindDone || m.Outcome.Broken() }
	early := c.channel.Watch(work, failed, func(ctx context.Context) { own = share(ctx) })
	cutShort := work.Err() != nil && own.Broken() && (own.Aborted || own.Failure.TimedOut)

	switch {
	case early != nil:
		done, err = *early, expect(*early, wire.KindDone)
	case own.Broken():
		done, err = c.ask(ctx, wire.Message{Kind: wire.KindAbort}, wire.KindDone)
	default:
		if done, err = c.channel.Receive(ctx, c.patience); err == nil {
			err = expect(done, wire.KindDone)
		}
	}
	if err != nil || done.Outcome.Broken() {
		c.end.Disconnect()
	}
	switch {
	case cutShort:
		// Our own deadline is no failure of the path.
		return wire.Outcome{}, wire.Message{}, errors.Join(errOutOfTime, err)
	case err == nil && (own.Aborted || done.Outcome.Aborted) && own.Failure == nil && done.Outcome.Failure == nil:
		err = io.EOF // the server is shutting down
	}
	return own, done, err
}
