package probe

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/netip"
	"os"
	"syscall"
	"time"

	"golang.org/x/net/icmp"
	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

const (
	echoTries    = 4
	echoInterval = time.Second
	icmpHeader   = 8
)

var errNoEcho = errors.New("this user may not send ICMP echo requests")

// echo pings the host until it answers.
func echo(ctx context.Context, host netip.Addr) error {
	host = host.Unmap()
	request, reply := icmp.Type(ipv4.ICMPTypeEcho), byte(ipv4.ICMPTypeEchoReply)
	if host.Is6() {
		request, reply = ipv6.ICMPTypeEchoRequest, byte(ipv6.ICMPTypeEchoReply)
	}
	conn, peer := openICMP(host)
	if conn == nil {
		return errNoEcho
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	token := []byte(rand.Text())
	packet, err := (&icmp.Message{Type: request, Body: &icmp.Echo{Data: token}}).Marshal(nil)
	if err != nil {
		return err
	}
	buffer := make([]byte, 2*len(packet)+60) // An IPv4 header may come first.
	for range echoTries {
		if _, err := conn.WriteTo(packet, peer); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if err := conn.SetReadDeadline(time.Now().Add(echoInterval)); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		for {
			n, _, err := conn.ReadFrom(buffer)
			if err != nil {
				break
			}
			if n == len(packet) && buffer[0] == reply && bytes.Equal(buffer[icmpHeader:n], token) {
				return nil
			}
		}
	}
	return os.ErrDeadlineExceeded
}

// openICMP opens a raw socket, or the datagram socket that net.ipv4.ping_group_range may grant to any user.
func openICMP(host netip.Addr) (net.PacketConn, net.Addr) {
	network, family, protocol := "ip4:1", syscall.AF_INET, syscall.IPPROTO_ICMP
	if host.Is6() {
		network, family, protocol = "ip6:58", syscall.AF_INET6, syscall.IPPROTO_ICMPV6
	}
	if conn, err := net.ListenPacket(network, ""); err == nil {
		return conn, &net.IPAddr{IP: host.AsSlice(), Zone: host.Zone()}
	}
	fd, err := syscall.Socket(family, syscall.SOCK_DGRAM, protocol)
	if err != nil {
		return nil, nil
	}
	file := os.NewFile(uintptr(fd), "icmp")
	defer file.Close()
	conn, err := net.FilePacketConn(file)
	if err != nil {
		return nil, nil
	}
	return conn, net.UDPAddrFromAddrPort(netip.AddrPortFrom(host, 0))
}
