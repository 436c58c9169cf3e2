//go:build linux && cgo

package verbs

// #include "shim.h"
import "C"

import (
	"bytes"
	"context"
	"fmt"
	"net/netip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Open creates a queue pair without the connection manager; [Conn.Pair] connects it. iWARP cannot do this.
func Open(port Port, config DialConfig) (*Conn, error) {
	return build(func(c *Conn) error {
		var name [C.ND_NAME_MAX]C.char
		for i := range min(len(port.Device), len(name)-1) {
			name[i] = C.char(port.Device[i])
		}
		rc := C.nd_open_port(c.link, &name[0], C.int(port.Number), C.int(port.GIDIndex))
		if err := c.check(facts.StageOpen, "open "+port.Device, rc); err != nil {
			return err
		}
		if err := c.createQueues(config); err != nil {
			return err
		}
		return c.describe()
	})
}

// ServiceTo returns what the connection manager would give a connection from this queue pair's port to remote, as
// far as it gets before ctx ends. The partition is that of local, and needs no answer from anybody.
func (c *Conn) ServiceTo(ctx context.Context, local, remote netip.Addr) (service Service) {
	own := c.Endpoint()
	route, err := build(func(route *Conn) error { return route.bind(netip.AddrPortFrom(local, 0)) })
	if err != nil {
		return service
	}
	defer route.Close()
	if bound := route.Endpoint(); bound.Device != own.Device || bound.Port != own.Port {
		return service
	}
	service.PKey = uint16(route.info.pkey)
	if route.resolveAddr(ctx, netip.Addr{}, netip.AddrPortFrom(remote, 0)) == nil &&
		C.nd_resolve_route(route.link, resolveTimeout(ctx)) == 0 &&
		route.expect(ctx, facts.StageResolveRoute, eventRouteResolved) == nil {
		service.TrafficClass, service.Level = uint8(route.info.traffic_class), uint8(route.info.service_level)
	}
	return service
}

// QPAddress is to be handed to the peer's [Conn.Pair].
func (c *Conn) QPAddress() QPAddress {
	return QPAddress{
		GID: c.gid(), LID: uint16(c.info.lid), QPN: uint32(c.info.qpn),
		MTU: c.PortMTU(), ReadDepth: int(c.info.read_depth),
	}
}

// Pair points a queue pair from [Open] at its peer, with the smaller of the two ports' MTUs.
// It sends no RDMA packet, so only the first message shows whether the path works.
func (c *Conn) Pair(peer QPAddress, config DialConfig) error {
	if c.broken != nil {
		return c.broken
	}
	own, gid := c.gid().As16(), peer.GID.As16()
	target := C.struct_nd_peer{qpn: C.uint32_t(peer.QPN), lid: C.uint16_t(peer.LID), path_mtu: C.int(min(peer.MTU, c.PortMTU()))}
	target.pkey_index = C.uint16_t(config.PKeyIndex)
	target.traffic_class, target.service_level = C.uint8_t(peer.Service.TrafficClass), C.uint8_t(peer.Service.Level)
	copy(bytesOf(target.gid[:]), gid[:])
	// Within one InfiniBand subnet the LID is enough.
	if c.info.fabric == C.ND_ROCE || !bytes.Equal(own[:8], gid[:8]) {
		target.global = 1
	}
	config.InitiatorDepth = min(config.InitiatorDepth, peer.ReadDepth)
	params := cParams(config)
	action := fmt.Sprintf("point the queue pair at GID %s, LID %d", peer.GID, peer.LID)
	if err := c.check(facts.StageConnect, action, C.nd_pair(c.link, &target, &params)); err != nil {
		return err
	}
	return c.describe()
}
