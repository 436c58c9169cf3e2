// Package server answers the traffic tests' clients, one at a time, since two tests would spoil each
// other's bandwidth and counters.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
)

// The bounds on what clients can take up.
const (
	maxCallers   = 16
	helloTimeout = 5 * time.Second
	turnTimeout  = 3 * time.Second
	idleRequest  = 20 * time.Second
	maxSession   = 15 * time.Minute
)

// Server holds the settings.
type Server struct {
	// CM is where to listen for RDMA connections. Without an address it is every device.
	CM      netip.AddrPort
	Wanted  facts.PortChoice
	MaxSize int
	// Idle is how long to wait for a client; 0 is for ever.
	Idle time.Duration
	// Log is called from several goroutines.
	Log func(string)
}

// Serve closes listener and returns when ctx ends or the server has been idle.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	var callers sync.WaitGroup
	defer callers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(ctx, func() { _ = listener.Close() })

	turn, ended := make(chan struct{}, 1), make(chan struct{}, 1)
	if s.Idle > 0 {
		callers.Go(func() { s.stopWhenIdle(ctx, turn, ended, stop) })
	}
	room := make(chan struct{}, maxCallers)
	for {
		conn, err := listener.Accept()
		if err != nil {
			if ctx.Err() != nil {
				return nil
			}
			return fmt.Errorf("accepting a client: %w", err)
		}
		select {
		case room <- struct{}{}:
			callers.Go(func() {
				s.attend(ctx, conn, turn, ended)
				<-room
			})
		default:
			channel := wire.NewChannel(conn)
			refuse(channel, errBusy)
			channel.Close()
		}
	}
}

var errBusy = errors.New(wire.Busy)

// stopWhenIdle counts from the end of the last session. Port scans do not keep the server up.
func (s *Server) stopWhenIdle(ctx context.Context, turn, ended chan struct{}, stop func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-ended:
		case <-time.After(s.Idle):
			select {
			case turn <- struct{}{}:
				s.Log(fmt.Sprintf("no client for %v: exiting", s.Idle))
				stop()
				return
			default:
			}
		}
	}
}

func (s *Server) attend(ctx context.Context, conn net.Conn, turn, ended chan struct{}) {
	channel := wire.NewChannel(conn)
	defer channel.Close()
	log := func(format string, args ...any) {
		s.Log(conn.RemoteAddr().String() + ": " + fmt.Sprintf(format, args...))
	}

	session, err := s.greet(ctx, channel, wire.HostOf(conn.LocalAddr()), log)
	if err == nil {
		select {
		case turn <- struct{}{}:
			err = session.run(ctx)
			select {
			case ended <- struct{}{}:
			default:
			}
			<-turn
		case <-time.After(turnTimeout):
			err = errBusy
		case <-ctx.Done():
		}
	}
	if err != nil && ctx.Err() == nil {
		log("turned away: %v", err)
		refuse(channel, err)
	}
}

// Answer serves one client that is already connected, as the loopback test's is.
func (s *Server) Answer(ctx context.Context, conn net.Conn, local netip.Addr) {
	channel := wire.NewChannel(conn)
	defer channel.Close()
	session, err := s.greet(ctx, channel, local, func(string, ...any) {})
	if err == nil {
		err = session.run(ctx)
	}
	if err != nil && ctx.Err() == nil {
		refuse(channel, err)
	}
}

func refuse(channel *wire.Channel, reason error) {
	_ = channel.Send(wire.Message{Kind: wire.KindRefusal, Refusal: reason.Error()}) // the client may be gone
}
