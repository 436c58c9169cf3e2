package end

import (
	"bytes"
	"context"
	"net/netip"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic/wire"
)

func (e *End) config(c wire.Connect) verbs.DialConfig {
	const readsInFlight = 16
	const retries = 6 // as NFS has; Soft-RoCE takes 7 to mean for ever
	depth := e.terms.Window + verbs.PumpSlack
	return verbs.DialConfig{
		ResponderResources: readsInFlight, InitiatorDepth: readsInFlight,
		RetryCount: retries, RNRRetryCount: retries, AckTimeout: c.AckTimeout,
		SendDepth: depth, RecvDepth: depth,
	}
}

// Dial connects through the connection manager.
func (e *End) Dial(ctx context.Context, remote netip.AddrPort, c wire.Connect) (err error) {
	config := e.config(c)
	config.Remote, config.PrivateData = remote, []byte(c.Token)
	if e.conn, err = verbs.Dial(ctx, config); err != nil {
		return err
	}
	return e.established()
}

// Accept waits for the request that carries the token, and rejects all others.
func (e *End) Accept(ctx context.Context, listener *verbs.Listener, c wire.Connect) (arrived bool, err error) {
	for {
		if e.conn, err = listener.Request(ctx); err != nil {
			return false, err
		}
		if bytes.HasPrefix(e.conn.PeerPrivateData(), []byte(c.Token)) {
			break
		}
		e.Disconnect()
	}
	if err := e.conn.Accept(ctx, e.config(c)); err != nil {
		return true, err
	}
	return true, e.established()
}

// Open creates a queue pair by hand and returns its address.
func (e *End) Open(c wire.Connect) (verbs.QPAddress, error) {
	port, err := sysfs.Choose(e.view.Wanted, e.view.Route, e.local)
	if err != nil {
		return verbs.QPAddress{}, err
	}
	if e.conn, err = verbs.Open(port, e.config(c)); err != nil {
		return verbs.QPAddress{}, err
	}
	e.note(e.conn.Endpoint())
	return e.conn.QPAddress(), nil
}

// ServiceTo returns the partition and priority that NFS would get from the queue pair of Open to remote.
func (e *End) ServiceTo(ctx context.Context, remote netip.Addr) verbs.Service {
	if !e.local.IsValid() {
		return verbs.Service{}
	}
	// The side channel has just asked for the neighbour, and this test is for when the connection manager fails.
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	return e.conn.ServiceTo(ctx, e.local, remote)
}

// Pair connects the queue pair from Open.
func (e *End) Pair(peer verbs.QPAddress, c wire.Connect) error {
	config, port := e.config(c), e.conn.Endpoint()
	config.PKeyIndex = sysfs.PKeyIndex(port.Device, port.Port, peer.Service.PKey)
	if err := e.conn.Pair(peer, config); err != nil {
		return err
	}
	return e.established()
}

func (e *End) established() error {
	e.note(e.conn.Endpoint())
	e.view.PortMTU = e.conn.PortMTU()
	return e.register()
}
