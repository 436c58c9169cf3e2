package client

import (
	"context"
	"crypto/rand"
	"net/netip"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

const (
	// Three failures in a row tell a dead path from one lost packet.
	persistentFailures = 3
	// hopelessTimeouts ends a long series of which nothing has been answered.
	hopelessTimeouts = 8
)

// connectRepeatedly makes the attempts that were asked for, and a few more to end on a connection.
func (c *client) connectRepeatedly(ctx context.Context, attempts int) error {
	c.announce("connecting "+words.Way(c.test.NoCM), "connecting "+words.Way(c.test.NoCM))
	inARow, timeouts, connected := 0, 0, false
	for made := 1; ; made++ {
		attempt, err := c.connect(ctx)
		if err != nil {
			return err
		}
		if !attempt.Failed() {
			inARow, connected = 0, true
		} else if inARow++; attempt.Elapsed >= c.connectTimeout {
			timeouts++
		}
		// By hand nothing is sent, so a failure would only repeat itself.
		persistent := inARow >= persistentFailures || c.test.NoCM
		if made >= attempts && (inARow == 0 || persistent) || !connected && timeouts >= hopelessTimeouts {
			return nil
		}
	}
}

// connect makes and records one attempt.
func (c *client) connect(ctx context.Context) (facts.TrafficConnect, error) {
	c.end.Disconnect()
	if c.timeLeft() <= 0 {
		return facts.TrafficConnect{}, errOutOfTime
	}
	request := wire.Connect{
		NoCM: c.test.NoCM, Token: rand.Text(), AckTimeout: c.ackExponent, Timeout: c.connectTimeout + serverGrace,
	}
	done, err := c.ask(ctx, wire.Message{Kind: wire.KindConnect, Connect: request}, wire.KindReady, wire.KindDone)
	var own wire.Outcome
	if ready := done; err == nil && ready.Kind == wire.KindReady {
		own, done, err = c.together(ctx, func(ctx context.Context) wire.Outcome {
			started := time.Now()
			err := c.connectTo(ctx, ready, request)
			return c.end.Conclude(wire.Outcome{Elapsed: time.Since(started)}, err)
		})
	}
	if err != nil {
		return facts.TrafficConnect{}, err
	}
	attempt := facts.TrafficConnect{
		Elapsed: own.Elapsed, Arrived: done.Outcome.Arrived, EndFailures: failures(own, done.Outcome),
	}
	if !attempt.Failed() && (!c.end.Connected() || done.Target.MaxSize < 1) {
		return attempt, wire.ErrMalformed
	}
	first := !attempt.Failed() && !c.everConnected()
	c.test.Connects = append(c.test.Connects, attempt)
	c.test.Client, c.test.Server, c.target = c.end.View(), done.End, done.Target
	if first {
		c.announce(c.during, "client: "+words.Endpoint(c.test.Client.Endpoint))
		c.announce(c.during, "server: "+words.Endpoint(c.test.Server.Endpoint))
	}
	return attempt, nil
}

func (c *client) connectTo(ctx context.Context, ready wire.Message, request wire.Connect) error {
	if !request.NoCM {
		ctx, cancel := context.WithTimeout(ctx, c.connectTimeout)
		defer cancel()
		return c.end.Dial(ctx, netip.AddrPortFrom(c.Remote, ready.CMPort), request)
	}
	own, err := c.end.Open(request)
	if err != nil {
		return err
	}
	own.Service = c.end.ServiceTo(ctx, c.Remote)
	ready.QP.Service = own.Service
	if err := c.end.Pair(ready.QP, request); err != nil {
		return err
	}
	_ = c.channel.Send(wire.Message{Kind: wire.KindPair, QP: own}) // a broken channel shows in the wait for the answer
	return nil
}

func failures(own, server wire.Outcome) facts.EndFailures {
	return facts.EndFailures{ClientFailure: own.Failure, ServerFailure: server.Failure}
}
