// Package locking observes and judges what a mount's locks depend on: lockd and statd for NFSv3, and the lease and
// the callback path for NFSv4. It takes no lock.
package locking

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
)

// patience allows for two lost TCP handshakes.
const patience = 4 * time.Second

type service struct{ program, version uint32 }

var (
	lockd = service{100021, 4}
	statd = service{100024, 1}
)

// UsesLockd reports whether the mount sends its locks to the server's lockd. m may be nil.
func UsesLockd(m *facts.Mount) bool {
	if m == nil || m.Version != "3" {
		return false
	}
	_, noLock := m.Options["nolock"]
	return !noLock && m.Options["local_lock"] != "all"
}

// Call makes a NULL call to the lockd and statd of the mount's server, and to this host's statd.
func Call(ctx context.Context, m *facts.Mount) *facts.Locking {
	// The kernel's lockd client uses TCP for every mount but one over UDP.
	protocol := rpc.OverTCP
	if m.Protocol == "udp" || m.Protocol == "udp6" {
		protocol = rpc.OverUDP
	}
	server := host{netip.AddrPortFrom(m.Address, rpc.BindPort), patience}
	local := host{netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), rpc.BindPort), patience}
	return callAll(ctx, server, local, protocol)
}

func callAll(ctx context.Context, server, local host, protocol rpc.Protocol) *facts.Locking {
	var (
		l       facts.Locking
		calling sync.WaitGroup
	)
	calling.Go(func() { l.Lockd = server.call(ctx, lockd, protocol) })
	calling.Go(func() { l.Statd = server.callOverEither(ctx, statd) })
	calling.Go(func() { l.LocalStatd = local.call(ctx, statd, rpc.OverTCP) })
	calling.Wait()
	// A container has no rpcbind, though the host that made the mount has.
	if rpcbindFailed(l.LocalStatd) {
		l.LocalStatd = nil
	}
	return &l
}

func rpcbindFailed(c *facts.ServiceCall) bool { return c != nil && c.Port == 0 && !c.Unregistered }

type host struct {
	rpcbind  netip.AddrPort
	patience time.Duration
}

// callOverEither returns the call that got further. Notices of a reboot come over UDP from Linux, and over TCP
// from some others.
func (h host) callOverEither(ctx context.Context, s service) *facts.ServiceCall {
	var (
		overTCP *facts.ServiceCall
		calling sync.WaitGroup
	)
	calling.Go(func() { overTCP = h.call(ctx, s, rpc.OverTCP) })
	overUDP := h.call(ctx, s, rpc.OverUDP)
	calling.Wait()
	if overUDP == nil || !overUDP.Failed() {
		return overUDP
	}
	if !overTCP.Failed() || overUDP.Port == 0 {
		return overTCP
	}
	return overUDP
}

// call returns nil if the run's end cut it short, which says nothing about the service.
func (h host) call(ctx context.Context, s service, protocol rpc.Protocol) *facts.ServiceCall {
	rpcbind := h.client(h.rpcbind.Port(), protocol)
	defer rpcbind.Close()
	port, err := rpc.LookupPortOver(ctx, rpcbind, protocol, s.program, s.version, h.rpcbind.Addr().Unmap().Is6())
	result := &facts.ServiceCall{Protocol: string(protocol), Port: int(port)}
	if errors.Is(err, rpc.ErrNotRegistered) {
		result.Unregistered = true
		return result
	}
	if err == nil {
		client := h.client(port, protocol)
		defer client.Close()
		_, err = client.Do(ctx, rpc.Call{Program: s.program, Version: s.version})
		// A service that objects to our credentials is alive.
		if refusal, refused := errors.AsType[*rpc.Refusal](err); refused && refusal.Auth != 0 {
			err = nil
		}
	}
	deadline, limited := ctx.Deadline()
	if err != nil && (ctx.Err() != nil || limited && !time.Now().Before(deadline)) {
		return nil
	}
	result.Failure = builtinclient.Failure(err)
	return result
}

func (h host) client(port uint16, protocol rpc.Protocol) *rpc.Client {
	address := netip.AddrPortFrom(h.rpcbind.Addr(), port)
	dial := func(ctx context.Context) (rpc.Transport, error) {
		if protocol == rpc.OverUDP {
			return rpc.DialUDP(address)
		}
		return rpc.DialTCP(ctx, address, false, h.patience)
	}
	return &rpc.Client{Dial: dial, User: rpc.CallingUser(), Timeout: h.patience}
}
