package neighbour

import (
	"errors"
	"net"
	"net/netip"

	"github.com/mdlayher/arp"
	"github.com/mdlayher/ethernet"
	"github.com/mdlayher/ndp"
	"github.com/vishvananda/netlink"
	"golang.org/x/net/ipv6"
	"golang.org/x/sys/unix"
)

func open(device *netlink.LinkAttrs, own, nextHop netip.Addr) (link, error) {
	switch {
	case device.EncapType != "ether":
		return nil, errors.New("this program asks only on Ethernet")
	case device.RawFlags&unix.IFF_NOARP != 0:
		return nil, errors.New("the interface does not use it")
	case own.BitLen() != nextHop.BitLen():
		return nil, errors.New("this host has no address of that family on the path")
	}
	iface := &net.Interface{Index: device.Index, Name: device.Name, HardwareAddr: device.HardwareAddr, MTU: device.MTU}
	if own.Is6() {
		return openDiscovery(iface, own)
	}
	client, err := arp.Dial(iface)
	if err != nil {
		return nil, err
	}
	return arpLink{client, own}, nil
}

type arpLink struct {
	*arp.Client
	own netip.Addr
}

func (l arpLink) request(wanted netip.Addr, host net.HardwareAddr) error {
	sender := l.own
	if wanted == l.own {
		sender = netip.IPv4Unspecified() // a probe of RFC 5227, from which no host learns anything
	}
	packet, err := arp.NewPacket(arp.OperationRequest, l.HardwareAddr(), sender, make(net.HardwareAddr, 6), wanted)
	if err != nil {
		return err
	}
	if host == nil {
		host = ethernet.Broadcast
	}
	return l.WriteTo(packet, host)
}

func (l arpLink) nextAnswer() (netip.Addr, net.HardwareAddr, error) {
	for {
		packet, _, err := l.Read()
		if _, ofSocket := errors.AsType[*net.OpError](err); ofSocket {
			return netip.Addr{}, nil, err
		}
		if err == nil && packet.Operation == arp.OperationReply {
			return packet.SenderIP, packet.SenderHardwareAddr, nil
		}
	}
}

// discoveryLink does not use [ndp.Conn], whose requests come back to this host, which then answers itself.
type discoveryLink struct {
	*ipv6.PacketConn
	iface *net.Interface
}

func openDiscovery(iface *net.Interface, own netip.Addr) (link, error) {
	socket, err := net.ListenIP("ip6:58", &net.IPAddr{IP: own.AsSlice(), Zone: iface.Name})
	if err != nil {
		return nil, err
	}
	l := discoveryLink{ipv6.NewPacketConn(socket), iface}
	err = errors.Join(
		l.SetHopLimit(ndp.HopLimit), l.SetMulticastHopLimit(ndp.HopLimit),
		l.SetMulticastLoopback(false), l.SetMulticastInterface(iface))
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l discoveryLink) request(wanted netip.Addr, host net.HardwareAddr) error {
	to, err := ndp.SolicitedNodeMulticast(wanted)
	if err != nil {
		return err
	}
	if host != nil {
		to = wanted // The kernel's entry leads there.
	}
	message, err := ndp.MarshalMessage(&ndp.NeighborSolicitation{
		TargetAddress: wanted,
		Options:       []ndp.Option{&ndp.LinkLayerAddress{Direction: ndp.Source, Addr: l.iface.HardwareAddr}},
	})
	if err != nil {
		return err
	}
	_, err = l.WriteTo(message, nil, &net.IPAddr{IP: to.AsSlice(), Zone: l.iface.Name})
	return err
}

func (l discoveryLink) nextAnswer() (netip.Addr, net.HardwareAddr, error) {
	buffer := make([]byte, 1280)
	for {
		n, _, _, err := l.ReadFrom(buffer)
		if err != nil {
			return netip.Addr{}, nil, err
		}
		message, _ := ndp.ParseMessage(buffer[:n]) // Other kinds of ICMP arrive here too.
		answer, ok := message.(*ndp.NeighborAdvertisement)
		if !ok {
			continue
		}
		for _, option := range answer.Options {
			if hardware, ok := option.(*ndp.LinkLayerAddress); ok && hardware.Direction == ndp.Target {
				return answer.TargetAddress, hardware.Addr, nil
			}
		}
		return answer.TargetAddress, nil, nil
	}
}
