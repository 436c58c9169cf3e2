package ipwalk

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"time"

	"golang.org/x/net/icmp"
	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// family holds the numbers in which IPv4 and IPv6 differ.
type family struct {
	domain, level, icmp                       int
	ttl, trafficClass, discovery, queueErrors int
	request, reply                            icmp.Type
}

var (
	familyV4 = family{
		unix.AF_INET, unix.IPPROTO_IP, unix.IPPROTO_ICMP,
		unix.IP_TTL, unix.IP_TOS, unix.IP_MTU_DISCOVER, unix.IP_RECVERR, ipv4.ICMPTypeEcho, ipv4.ICMPTypeEchoReply,
	}
	familyV6 = family{
		unix.AF_INET6, unix.IPPROTO_IPV6, unix.IPPROTO_ICMPV6,
		unix.IPV6_UNICAST_HOPS, unix.IPV6_TCLASS, unix.IPV6_MTU_DISCOVER, unix.IPV6_RECVERR,
		ipv6.ICMPTypeEchoRequest, ipv6.ICMPTypeEchoReply,
	}
)

// transportHeader is that of UDP, and of an echo too.
const transportHeader = 8

// smallPayload ends, in a RoCE probe, with the probe's number.
const smallPayload = 32

// sockets is the real wire. Routers' complaints come through each socket's error queue, which takes no privilege.
type sockets struct {
	family
	flow
	zone uint32
	fds  map[kind]int
	// isRaw says that the socket for echoes sees those of other programs too, which lack our identifier.
	isRaw      bool
	identifier uint16
	// packets are numbered by their place here.
	packets []*packet
	buffer  []byte
}

// openSockets sets the flow's source port to 0 if that cannot be had.
func openSockets(f *flow, iface string) (*sockets, error) {
	s := &sockets{
		family: familyV6, flow: *f, fds: map[kind]int{}, identifier: uint16(rand.Uint32()), buffer: make([]byte, 256),
	}
	if f.source.Is4() {
		s.family = familyV4
	} else if link, err := net.InterfaceByName(iface); err == nil {
		s.zone = uint32(link.Index)
	}
	if err := s.open(datagram, unix.SOCK_DGRAM, 0, 0); err != nil {
		return nil, err
	}
	if s.open(roce, unix.SOCK_DGRAM, 0, f.sourcePort) != nil {
		f.sourcePort = 0
		_ = s.open(roce, unix.SOCK_DGRAM, 0, 0) // has tells.
	}
	// net.ipv4.ping_group_range may grant the first to any user, and root has the second.
	if s.open(echo, unix.SOCK_DGRAM, s.icmp, 0) != nil {
		s.isRaw = s.open(echo, unix.SOCK_RAW, s.icmp, 0) == nil
	}
	return s, nil
}

func (s *sockets) open(k kind, socketType, protocol, port int) error {
	fd, err := unix.Socket(s.domain, socketType|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, protocol)
	if err != nil {
		return err
	}
	err = cmp.Or(
		// Like RoCE, forbid fragments and ignore what the kernel has learnt of the path. IPv6 has the same value.
		unix.SetsockoptInt(fd, s.level, s.discovery, unix.IP_PMTUDISC_PROBE),
		unix.SetsockoptInt(fd, s.level, s.queueErrors, 1),
		unix.SetsockoptInt(fd, s.level, s.family.trafficClass, s.flow.trafficClass),
		// Large replies must not crowd out the others.
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, 1<<20),
		unix.Bind(fd, s.address(s.source, port)),
	)
	if err != nil {
		_ = unix.Close(fd)
		return err
	}
	s.fds[k] = fd
	return nil
}

func (s *sockets) close() {
	for _, fd := range s.fds {
		_ = unix.Close(fd)
	}
}

func (s *sockets) has(k kind) bool {
	_, open := s.fds[k]
	return open
}

func (s *sockets) address(ip netip.Addr, port int) unix.Sockaddr {
	if ip.Is4() {
		return &unix.SockaddrInet4{Addr: ip.As4(), Port: port}
	}
	return &unix.SockaddrInet6{Addr: ip.As16(), Port: port, ZoneId: s.zone} // Only a link's own address has a zone.
}

func (s *sockets) send(p *packet) error {
	number := len(s.packets)
	s.packets = append(s.packets, p)
	payload, port, err := s.compose(p, number)
	if err != nil {
		return err
	}
	fd := s.fds[p.kind]
	if err := unix.SetsockoptInt(fd, s.level, s.ttl, p.ttl); err != nil {
		return err
	}
	// A complaint about an earlier probe fails the next call on its socket, once.
	for range 4 {
		p.sent = time.Now()
		if err = unix.Sendto(fd, payload, 0, s.address(p.to, port)); err == nil || errors.Is(err, unix.EPERM) {
			break
		}
		s.receive()
	}
	return err
}

// compose puts a probe's number where a router's complaint quotes it: in an echo's header, or in the port.
func (s *sockets) compose(p *packet, number int) (payload []byte, port int, err error) {
	payload = make([]byte, max(smallPayload, p.size-ipHeader(p.to)-transportHeader))
	switch p.kind {
	case datagram:
		return payload, firstUnusedPort + number, nil
	case roce:
		// No opcode, partition or queue pair of RoCE starts like this, should it ever reach an adapter.
		binary.BigEndian.PutUint16(payload, 0xFFFF)
		binary.BigEndian.PutUint16(payload[smallPayload-2:], uint16(number))
		return payload, facts.RoCEPort, nil
	default:
		message := icmp.Message{Type: s.request, Body: &icmp.Echo{ID: int(s.identifier), Seq: number, Data: payload}}
		payload, err = message.Marshal(nil)
		return payload, 0, err
	}
}

func (s *sockets) await(ctx context.Context, limit time.Duration, done func() bool) {
	const heedContext = 50 * time.Millisecond
	var watched []unix.PollFd
	for _, fd := range s.fds {
		watched = append(watched, unix.PollFd{Fd: int32(fd), Events: unix.POLLIN})
	}
	for end := time.Now().Add(limit); ; {
		left := time.Until(end)
		s.receive() // also at the end, for what came while this process was kept waiting
		if left <= 0 || ctx.Err() != nil || done != nil && done() {
			return
		}
		_, _ = unix.Poll(watched, int(min(left, heedContext).Milliseconds())+1) // A signal only ends it early.
	}
}
