//go:build linux && cgo

package verbs

// #include "shim.h"
import "C"

import (
	"bytes"
	"context"
	"net/netip"
	"syscall"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Dial connects through the RDMA connection manager, as the kernel's NFS client does.
// An unanswered request is repeated for over a minute, so give ctx a deadline.
func Dial(ctx context.Context, config DialConfig) (*Conn, error) {
	return build(func(c *Conn) error {
		if err := c.resolve(ctx, config); err != nil {
			return err
		}
		if err := c.spareSoftRoCE(config.Remote.Addr()); err != nil {
			return err
		}
		return c.establish(ctx, config, false)
	})
}

// resolve finds the port, the address and the route that a connection is to use.
func (c *Conn) resolve(ctx context.Context, config DialConfig) error {
	if err := c.createID(); err != nil {
		return err
	}
	// On RoCE, a timeout that is set before the route is resolved reaches the peer too.
	c.setAckTimeout(config)
	if err := c.resolveAddr(ctx, config.Source, config.Remote); err != nil {
		return err
	}
	if err := c.check(facts.StageResolveRoute, "resolve the route", C.nd_resolve_route(c.link, resolveTimeout(ctx))); err != nil {
		return err
	}
	return c.expect(ctx, facts.StageResolveRoute, eventRouteResolved)
}

func (c *Conn) createID() error {
	return c.check(facts.StageOpen, "open the RDMA connection manager", C.nd_create_id(c.link))
}

// Old kernels refuse the option. Failures then take longer, and the caller's deadline still holds.
func (c *Conn) setAckTimeout(config DialConfig) {
	if exponent := cParams(config).ack_timeout; exponent > 0 {
		C.nd_set_ack_timeout(c.link, C.uint8_t(exponent))
	}
}

func (c *Conn) resolveAddr(ctx context.Context, source netip.Addr, remote netip.AddrPort) error {
	const stage, action = facts.StageResolveAddr, "resolve the address"
	from, err := cAddress(source, 0)
	if err != nil {
		return stepError(stage, action, err)
	}
	to, err := cAddress(remote.Addr(), remote.Port())
	if err != nil {
		return stepError(stage, action, err)
	}
	if err := c.check(stage, action, C.nd_resolve_addr(c.link, &from, &to, resolveTimeout(ctx))); err != nil {
		return err
	}
	return c.expect(ctx, stage, eventAddrResolved)
}

// resolveTimeout ends before ctx does, in milliseconds, so that the kernel gets to say why it failed.
func resolveTimeout(ctx context.Context) C.int {
	timeout := 3500 * time.Millisecond // ARP tries three times, a second apart
	if deadline, ok := ctx.Deadline(); ok {
		timeout = min(timeout, time.Until(deadline)*9/10)
	}
	return C.int(max(timeout.Milliseconds(), 1))
}

func (c *Conn) establish(ctx context.Context, config DialConfig, accept bool) error {
	if err := c.createQueues(config); err != nil {
		return err
	}
	params := cParams(config)
	if len(config.PrivateData) > len(params.private_data) {
		return c.check(facts.StageConnect, "send that much private data", C.EINVAL)
	}
	var err error
	if accept {
		err = c.check(facts.StageConnect, "accept", C.nd_establish(c.link, &params, 1))
	} else {
		err = c.connect(ctx, &params)
	}
	if err != nil {
		return err
	}
	return c.expect(ctx, facts.StageConnect, eventEstablished)
}

// handshakeTimeout lets TCP send its SYN three times. The peer's kernel answers it, however busy its server is.
const handshakeTimeout = 3500 * time.Millisecond

// connect sends the request. Soft-iWARP makes its TCP connection within that call, which takes two minutes
// where a firewall drops the port.
func (c *Conn) connect(ctx context.Context, params *C.struct_nd_params) error {
	const stage, action = facts.StageConnect, "connect"
	request := func() C.int { return C.nd_establish(c.link, params, 0) }
	if c.info.fabric != C.ND_IWARP {
		return c.check(stage, action, request())
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	rc := interruptibly(ctx, request)
	if rc == C.EINTR && ctx.Err() != nil {
		return c.failed(stepError(stage, action, ctx.Err()))
	}
	return c.check(stage, action, rc)
}

func cParams(config DialConfig) C.struct_nd_params {
	params := C.struct_nd_params{
		responder_resources: C.int(max(config.ResponderResources, 0)),
		initiator_depth:     C.int(max(config.InitiatorDepth, 0)),
		retry_count:         C.int(min(max(config.RetryCount, 0), 7)),
		rnr_retry_count:     C.int(min(max(config.RNRRetryCount, 0), 7)),
		ack_timeout:         C.int(min(max(config.AckTimeout, 0), 31)),
	}
	params.private_len = C.uint8_t(copy(bytesOf(params.private_data[:]), config.PrivateData))
	return params
}

// expect waits for the next event, which is a failure unless it is the wanted one.
func (c *Conn) expect(ctx context.Context, stage facts.Stage, wanted int) error {
	event, err := c.awaitEvent(ctx, stage)
	if err != nil {
		return err
	}
	described := c.describe()
	if int(event.kind) != wanted || event.status != 0 {
		return c.failed(eventError(stage, int(event.kind), int(event.status)))
	}
	c.keepPrivateData(event)
	return described
}

func (c *Conn) keepPrivateData(event *C.struct_nd_event) {
	if event.private_len > 0 {
		c.peerPrivate = bytes.Clone(bytesOf(event.private_data[:event.private_len]))
	}
}

func (c *Conn) awaitEvent(ctx context.Context, stage facts.Stage) (*C.struct_nd_event, error) {
	const action = "wait for the connection manager"
	defer c.wakeOn(ctx)()
	for {
		if event, err := c.pendingEvent(stage); event != nil || err != nil {
			return event, err
		}
		if err := ctx.Err(); err != nil {
			return nil, c.failed(stepError(stage, action, err))
		}
		if rc := C.nd_sleep(c.link); rc > 0 {
			return nil, c.check(stage, action, rc)
		}
	}
}

// pendingEvent returns nil when no event is waiting. It skips those that leave a connection as it is.
func (c *Conn) pendingEvent(stage facts.Stage) (*C.struct_nd_event, error) {
	event := new(C.struct_nd_event)
	for {
		switch rc := C.nd_next_event(c.link, event); {
		case syscall.Errno(rc) == syscall.EAGAIN:
			return nil, nil
		case rc != 0:
			return nil, c.check(stage, "read the connection manager's event", rc)
		case event.kind != eventTimewaitExit && event.kind != eventAddrChange:
			return event, nil
		}
	}
}
