package ipwalk

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/net/icmp"
	"golang.org/x/sys/unix"
)

// receive takes all that has come, up to a bound that a flood of other programs' packets cannot pass.
func (s *sockets) receive() {
	for k, fd := range s.fds {
		for range 1000 {
			if !s.takeComplaint(k, fd) && !s.takeReply(k, fd) {
				break
			}
		}
	}
}

func (s *sockets) takeReply(k kind, fd int) (more bool) {
	size, sender, err := unix.Recvfrom(fd, s.buffer, 0)
	if err != nil {
		return !errors.Is(err, unix.EAGAIN)
	}
	reply := s.buffer[:size]
	if k == echo && s.isRaw && s.source.Is4() && size > 0 {
		reply = reply[min(size, int(reply[0]&0x0F)*4):]
	}
	if p := s.echoIn(reply, s.reply); k == echo && p != nil && addressOf(sender).Addr() == p.to {
		p.answer(reached, p.to)
	}
	return true
}

// echoIn returns the probe that an ICMP message of this type belongs to, or nil.
func (s *sockets) echoIn(data []byte, wanted icmp.Type) *packet {
	message, err := icmp.ParseMessage(s.icmp, data)
	if err != nil || message.Type != wanted {
		return nil
	}
	body, isEcho := message.Body.(*icmp.Echo)
	if !isEcho || s.isRaw && body.ID != int(s.identifier) {
		return nil
	}
	return s.numbered(body.Seq, echo)
}

func (s *sockets) numbered(number int, k kind) *packet {
	if number < 0 || number >= len(s.packets) || s.packets[number].kind != k {
		return nil
	}
	return s.packets[number]
}

func (s *sockets) takeComplaint(k kind, fd int) (more bool) {
	var control [256]byte
	size, controlSize, _, destination, err := unix.Recvmsg(fd, s.buffer, control[:], unix.MSG_ERRQUEUE)
	if err != nil {
		return false
	}
	p := s.quoted(k, s.buffer[:size], int(addressOf(destination).Port()))
	messages, _ := unix.ParseSocketControlMessage(control[:controlSize]) // The kernel wrote them.
	for _, m := range messages {
		if p != nil && int(m.Header.Level) == s.level && int(m.Header.Type) == s.queueErrors {
			p.takeError(m.Data)
		}
	}
	return true
}

// quoted returns the probe that a complaint is about, or nil.
func (s *sockets) quoted(k kind, payload []byte, port int) *packet {
	switch {
	case k == echo:
		return s.echoIn(payload, s.request)
	case k == datagram:
		return s.numbered(port-firstUnusedPort, datagram)
	case len(payload) >= smallPayload:
		return s.numbered(int(binary.BigEndian.Uint16(payload[smallPayload-2:])), roce)
	}
	for _, p := range slices.Backward(s.packets) {
		if p.kind == roce {
			return p
		}
	}
	return nil
}

// takeError reads a struct sock_extended_err, and the complainer's address after it.
func (p *packet) takeError(data []byte) {
	var e unix.SockExtendedErr
	size, err := binary.Decode(data, binary.NativeEndian, &e)
	if err != nil {
		return
	}
	const timeExceededV4, timeExceededV6, filteredV4 = 11, 3, 9
	var from netip.Addr
	var isExpiry, isFiltered bool
	switch sender := data[size:]; {
	case e.Origin == unix.SO_EE_ORIGIN_ICMP && len(sender) >= unix.SizeofSockaddrInet4:
		from, isExpiry, isFiltered = netip.AddrFrom4([4]byte(sender[4:])), e.Type == timeExceededV4, e.Code >= filteredV4
	case e.Origin == unix.SO_EE_ORIGIN_ICMP6 && len(sender) >= unix.SizeofSockaddrInet6:
		from, isExpiry = netip.AddrFrom16([16]byte(sender[8:])), e.Type == timeExceededV6
	default:
		return
	}
	switch errno := unix.Errno(e.Errno); {
	case errno == unix.EMSGSIZE:
		p.mtu = int(e.Info)
		p.answer(tooBig, from)
	case isExpiry:
		p.answer(expired, from)
	case from == p.to:
		p.answer(reached, from)
	case !isFiltered && (errno == unix.ENETUNREACH || errno == unix.EHOSTUNREACH):
		p.answer(noRoute, from)
	default:
		p.answer(prohibited, from)
	}
}

func (p *packet) answer(o outcome, from netip.Addr) {
	if p.outcome == unanswered {
		p.outcome, p.from, p.took = o, from, time.Since(p.sent)
	}
}

func addressOf(address unix.Sockaddr) netip.AddrPort {
	switch a := address.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(a.Addr), uint16(a.Port))
	case *unix.SockaddrInet6:
		return netip.AddrPortFrom(netip.AddrFrom16(a.Addr), uint16(a.Port))
	}
	return netip.AddrPort{}
}
