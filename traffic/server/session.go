package server

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/end"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

type session struct {
	*Server
	channel *wire.Channel
	local   netip.Addr
	terms   wire.Hello
	log     func(format string, args ...any)

	end      *end.End
	listener *verbs.Listener
	// heard says that a message has come in over this connection. Until then the server sends none:
	// iWARP forbids it, and a queue pair that was set up by hand could point at a third host.
	heard bool
	// selected is the last selection that was logged.
	selected string
}

func (s *Server) greet(
	ctx context.Context, channel *wire.Channel, local netip.Addr, log func(string, ...any),
) (*session, error) {
	hello, err := channel.Receive(ctx, helloTimeout)
	if err != nil {
		return nil, err
	}
	if hello.Kind != wire.KindHello {
		return nil, fmt.Errorf("%w: it began with %.20q", wire.ErrMalformed, hello.Kind)
	}
	host, _ := os.Hostname() // only for the report
	terms, err := wire.Offer(host, s.MaxSize, end.Window()).Agree(hello.Hello)
	return &session{Server: s, channel: channel, local: local, terms: terms, log: log}, err
}

// run answers requests until the client leaves. Its error is the reason to refuse the client.
func (s *session) run(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, maxSession)
	defer cancel()
	defer s.release()

	err := s.channel.Send(wire.Message{Kind: wire.KindHello, Hello: s.terms})
	for err == nil {
		var request wire.Message
		if request, err = s.channel.Receive(ctx, idleRequest); err == nil {
			err = s.answer(ctx, request)
		}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("a session may last %v at most", maxSession)
	case !wire.HungUp(err):
		return err
	case s.end != nil:
		s.log("the client left in mid-test")
	default:
		s.log("finished; the client has the verdict")
	}
	return nil
}

func (s *session) release() {
	if s.end != nil {
		s.end.Disconnect()
	}
	if s.listener != nil {
		_ = s.listener.Close()
	}
	s.end, s.listener, s.selected = nil, nil, ""
}

func (s *session) answer(ctx context.Context, request wire.Message) error {
	switch request.Kind {
	case wire.KindConnect:
		return s.connect(ctx, request.Connect)
	case wire.KindStep:
		return s.step(ctx, request.Step, request.Target)
	case wire.KindReport:
		var view facts.TrafficEnd
		if s.end != nil {
			view = s.end.Report()
		}
		s.release()
		return s.channel.Send(wire.Message{Kind: wire.KindDone, End: view})
	case wire.KindAbort: // it crossed our answer
		return nil
	}
	return fmt.Errorf("%w: it asked for %.20q", wire.ErrMalformed, request.Kind)
}

// interruptibly runs work until it returns or the client speaks, which can only be to abort.
func (s *session) interruptibly(ctx context.Context, work func(context.Context)) {
	s.channel.Watch(ctx, func(wire.Message) bool { return true }, work)
}

func (s *session) step(ctx context.Context, step wire.Step, peer verbs.Target) error {
	if s.end == nil || !s.end.Connected() {
		return errors.New("there is no RDMA connection to test")
	}
	if err := step.Validate(s.end.Target().MaxSize); err != nil {
		return err
	}
	if step.ServerLeads() && !s.heard {
		return errors.New("the client must send first")
	}
	part := s.end.Prepare(step, true)
	if err := s.channel.Send(wire.Message{Kind: wire.KindReady}); err != nil {
		return err
	}
	var outcome wire.Outcome
	s.interruptibly(ctx, func(ctx context.Context) { outcome = part.Play(ctx, peer) })
	s.heard = !outcome.Broken()

	what := words.Transfer(step.Transfer())
	if outcome.Failure != nil {
		s.log("%s: %s", what, words.Failure(outcome.Failure))
	} else if outcome.Corruption != nil {
		s.log("%s: %s", what, words.Corruption(outcome.Corruption))
	}
	return s.channel.Send(wire.Message{Kind: wire.KindDone, Outcome: outcome})
}
