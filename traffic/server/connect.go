package server

import (
	"context"
	"errors"
	"net/netip"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/end"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/words"
)

func (s *session) connect(ctx context.Context, c wire.Connect) error {
	if err := c.Validate(); err != nil {
		return err
	}
	if s.end == nil {
		s.end = end.New(s.local, s.Wanted, s.terms)
	}
	s.end.Disconnect()
	s.heard = false

	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	connect := s.accept
	if c.NoCM {
		connect = s.pair
	}
	outcome, err := connect(ctx, c)
	if err != nil {
		return err
	}
	if outcome.Failure != nil {
		s.log("%s", words.Failure(outcome.Failure))
	} else if selected := words.Endpoint(s.end.View().Endpoint); !outcome.Aborted && selected != s.selected {
		s.selected = selected
		s.log("connected %s on %s", words.Way(c.NoCM), selected)
	}
	return s.channel.Send(wire.Message{
		Kind: wire.KindDone, Outcome: outcome, End: s.end.View(), Target: s.end.Target(),
	})
}

// accept and pair return an error only for the side channel. RDMA failures are in the outcome.
func (s *session) accept(ctx context.Context, c wire.Connect) (outcome wire.Outcome, err error) {
	if err := s.listen(); err != nil {
		return s.end.Conclude(outcome, err), nil
	}
	if err := s.channel.Send(wire.Message{Kind: wire.KindReady, CMPort: s.listener.Port()}); err != nil {
		return outcome, err
	}
	s.interruptibly(ctx, func(ctx context.Context) { outcome.Arrived, err = s.end.Accept(ctx, s.listener, c) })
	return s.end.Conclude(outcome, err), nil
}

// listen binds to every device, as the kernel's NFS server does, unless an address was given.
func (s *session) listen() (err error) {
	if s.listener != nil {
		return nil
	}
	addr := s.CM.Addr()
	if !addr.IsValid() || addr.IsUnspecified() {
		if addr = netip.IPv6Unspecified(); s.local.Is4() {
			addr = netip.IPv4Unspecified()
		}
	}
	s.listener, err = verbs.Listen(netip.AddrPortFrom(addr, s.CM.Port()))
	if errors.Is(err, syscall.EADDRINUSE) {
		s.listener, err = verbs.Listen(netip.AddrPortFrom(addr, 0))
	}
	return err
}

func (s *session) pair(ctx context.Context, c wire.Connect) (wire.Outcome, error) {
	own, err := s.end.Open(c)
	if err != nil {
		return s.end.Conclude(wire.Outcome{}, err), nil
	}
	if err := s.channel.Send(wire.Message{Kind: wire.KindReady, QP: own}); err != nil {
		return wire.Outcome{}, err
	}
	// The context's deadline is for RDMA. The side channel has its own.
	peer, err := s.channel.Receive(context.WithoutCancel(ctx), idleRequest)
	switch {
	case err != nil:
		return wire.Outcome{}, err
	case peer.Kind != wire.KindPair:
		return s.end.Conclude(wire.Outcome{}, context.Canceled), nil
	}
	return s.end.Conclude(wire.Outcome{}, s.end.Pair(peer.QP, c)), nil
}
