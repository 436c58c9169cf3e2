//go:build linux && cgo

package verbs

// #include "shim.h"
import "C"

import (
	"context"
	"net/netip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const listenBacklog = 8

// Listener receives connection requests.
type Listener struct{ conn *Conn }

// Listen listens on every device if the address is unspecified, and on a free port if the port is 0.
func Listen(local netip.AddrPort) (*Listener, error) {
	conn, err := build(func(c *Conn) error {
		if err := c.bind(local); err != nil {
			return err
		}
		return c.check(facts.StageOpen, "listen on "+local.String(), C.nd_listen(c.link, listenBacklog))
	})
	if err != nil {
		return nil, err
	}
	return &Listener{conn}, nil
}

// Locate returns the device and port that own one of this host's addresses. It sends nothing.
func Locate(local netip.Addr) (facts.Endpoint, error) {
	conn, err := build(func(c *Conn) error { return c.bind(netip.AddrPortFrom(local, 0)) })
	if err != nil {
		return facts.Endpoint{}, err
	}
	return conn.Endpoint(), conn.Close()
}

func (c *Conn) bind(local netip.AddrPort) error {
	action := "bind to " + local.Addr().String()
	address, err := cAddress(local.Addr(), local.Port())
	if err != nil {
		return stepError(facts.StageResolveAddr, action, err)
	}
	if err := c.createID(); err != nil {
		return err
	}
	if err := c.check(facts.StageResolveAddr, action, C.nd_bind(c.link, &address)); err != nil {
		return err
	}
	return c.describe()
}

// Port is the port that the listener is bound to.
func (l *Listener) Port() uint16 { return uint16(l.conn.info.local.port) }

// Close stops listening. Close the connections that it returned first.
func (l *Listener) Close() error { return l.conn.Close() }

// Request waits for a connection request. The caller accepts it, or rejects it by closing it.
func (l *Listener) Request(ctx context.Context) (*Conn, error) {
	if l.conn.broken != nil {
		return nil, l.conn.broken
	}
	event, err := l.conn.awaitEvent(ctx, facts.StageConnect)
	if err != nil {
		return nil, err
	}
	if event.kind != eventConnectRequest {
		return nil, l.conn.failed(eventError(facts.StageConnect, int(event.kind), int(event.status)))
	}
	adopted := false
	conn, err := build(func(c *Conn) error {
		adopted, c.request = true, *event
		c.keepPrivateData(event)
		if err := c.check(facts.StageOpen, "take the request over", C.nd_adopt(c.link, event.request)); err != nil {
			return err
		}
		return c.describe()
	})
	if !adopted {
		C.nd_discard(event.request)
	}
	return conn, err
}

// Accept answers a request from [Listener.Request] and waits until the connection is established.
func (c *Conn) Accept(ctx context.Context, config DialConfig) error {
	if c.broken != nil {
		return c.broken
	}
	config.ResponderResources = min(config.ResponderResources, int(c.request.responder_resources))
	config.InitiatorDepth = min(config.InitiatorDepth, int(c.request.initiator_depth))
	c.setAckTimeout(config)
	return c.establish(ctx, config, true)
}
