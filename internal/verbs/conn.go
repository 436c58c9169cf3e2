//go:build linux && cgo

package verbs

// #include "shim.h"
import "C"

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"syscall"
	"unsafe"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Conn is one reliable connection with its own protection domain and completion queue.
type Conn struct {
	link        *C.struct_nd_link
	info        C.struct_nd_info
	peerPrivate []byte
	// request is the event that an accepting end was made from.
	request C.struct_nd_event
	buffers map[*Buffer]struct{}
	// broken is the failure that ended the connection. Later calls repeat it instead of the flushes that follow.
	broken error
}

func newConn() (*Conn, error) {
	if err := Load(); err != nil {
		return nil, stepError(facts.StageOpen, "use RDMA", err)
	}
	var link *C.struct_nd_link
	if rc := C.nd_new(&link); rc != 0 { //nolint:gocritic // it sees the code that cgo generates
		return nil, stepError(facts.StageOpen, "create an event descriptor", syscall.Errno(rc))
	}
	return &Conn{link: link, info: C.struct_nd_info{gid_index: -1}, buffers: map[*Buffer]struct{}{}}, nil
}

// build returns a new Conn that setUp has prepared, or leaves nothing behind.
func build(setUp func(*Conn) error) (*Conn, error) {
	c, err := newConn()
	if err != nil {
		return nil, err
	}
	if err := setUp(c); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// Close disconnects and frees everything. That includes the buffers, whose bytes must not be used afterwards.
func (c *Conn) Close() error {
	if c.link == nil {
		return nil
	}
	C.nd_stop(c.link)
	var errs []error
	for buffer := range c.buffers {
		errs = append(errs, buffer.Close())
	}
	errs = append(errs, c.check(facts.StageOpen, "free the connection", C.nd_free(c.link)))
	c.link, c.broken = nil, c.failed(stepError(facts.StagePost, "use the connection", net.ErrClosed))
	return errors.Join(errs...)
}

// Endpoint is what was selected for this end.
func (c *Conn) Endpoint() facts.Endpoint {
	fabrics := map[C.int]string{C.ND_INFINIBAND: InfiniBand, C.ND_ROCE: RoCE, C.ND_IWARP: IWARP}
	endpoint := facts.Endpoint{
		Device:  C.GoString(&c.info.device[0]),
		Port:    int(c.info.port),
		Fabric:  fabrics[c.info.fabric],
		PathMTU: int(c.info.path_mtu),
	}
	if local := addrPortOf(&c.info.local).Addr(); local.IsValid() && !local.IsUnspecified() {
		endpoint.Address = local.String()
	}
	if gid := c.gid(); !gid.IsUnspecified() && endpoint.Device != "" && endpoint.Fabric != IWARP {
		endpoint.GID = gid.String()
	}
	if index := int(c.info.gid_index); index >= 0 {
		endpoint.GIDIndex = &index
	}
	if c.info.routed != 0 && endpoint.Fabric != IWARP {
		endpoint.TrafficClass, endpoint.ServiceLevel = new(int(c.info.traffic_class)), new(int(c.info.service_level))
	}
	return endpoint
}

// PortMTU is the largest packet payload of the local port. The path's MTU may wrongly exceed it.
func (c *Conn) PortMTU() int { return int(c.info.port_mtu) }

// PeerPrivateData is what the peer sent when connecting. InfiniBand and RoCE pad it with zeros.
func (c *Conn) PeerPrivateData() []byte { return c.peerPrivate }

func (c *Conn) gid() netip.Addr { return netip.AddrFrom16(*(*[16]byte)(unsafe.Pointer(&c.info.gid))) }

// describe refreshes what Endpoint reports.
func (c *Conn) describe() error {
	var info C.struct_nd_info
	rc := C.nd_describe(c.link, &info)
	c.info = info
	return c.check(facts.StageOpen, "query the port", rc)
}

func (c *Conn) createQueues(config DialConfig) error {
	rc := C.nd_create_queues(c.link, C.int(max(config.SendDepth, 1)), C.int(max(config.RecvDepth, 1)))
	return c.check(facts.StageOpen, "create the queues", rc)
}

func (c *Conn) failed(err *Error) error {
	err.Endpoint = c.Endpoint()
	return err
}

// check turns the result of a C call into an error.
func (c *Conn) check(stage facts.Stage, action string, rc C.int) error {
	if rc == 0 {
		return nil
	}
	return c.failed(stepError(stage, action, syscall.Errno(rc)))
}

// wakeOn interrupts sleeps in C when ctx ends, until the function that it returns is called.
func (c *Conn) wakeOn(ctx context.Context) (release func()) {
	link, woken := c.link, make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		C.nd_wake(link)
		close(woken)
	})
	return func() {
		if !stop() {
			<-woken // the link must outlive nd_wake
		}
	}
}
