package firewall

import (
	"encoding/binary"
	"net"
	"net/netip"

	"github.com/google/nftables/expr"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// packet is what is known of a packet. A method returns nil for what is not.
type packet struct {
	outgoing            bool
	iface               string
	ipv4                bool
	protocol            byte
	source, destination netip.Addr
	// A port of 0 is not known.
	sourcePort, destinationPort uint16
	// state is conntrack's, as a bit. It is 0 once a rule may have exempted the packet from tracking.
	state uint32
}

// packetsOf returns a client's first packet and the answer. RoCE sends both to one port from any other,
// so conntrack takes neither for a reply.
func packetsOf(test facts.FirewallTest) (request, reply *packet) {
	request = &packet{
		iface: test.Interface, ipv4: test.Server.Is4(), protocol: unix.IPPROTO_UDP, state: expr.CtStateBitNEW,
		source: test.Client, destination: test.Server, destinationPort: uint16(test.Port),
	}
	reply = new(*request)
	reply.outgoing, reply.source, reply.destination = true, test.Server, test.Client
	if test.Protocol == "tcp" {
		request.protocol, reply.protocol = unix.IPPROTO_TCP, unix.IPPROTO_TCP
		reply.sourcePort, reply.destinationPort, reply.state = request.destinationPort, 0, expr.CtStateBitESTABLISHED
	}
	return request, reply
}

func (p *packet) meta(key expr.MetaKey) []byte {
	name, index := expr.MetaKeyIIFNAME, expr.MetaKeyIIF
	if p.outgoing {
		name, index = expr.MetaKeyOIFNAME, expr.MetaKeyOIF
	}
	switch key {
	case expr.MetaKeyL4PROTO:
		return []byte{p.protocol}
	case expr.MetaKeyNFPROTO:
		if p.ipv4 {
			return []byte{unix.NFPROTO_IPV4}
		}
		return []byte{unix.NFPROTO_IPV6}
	case name:
		padded := make([]byte, unix.IFNAMSIZ)
		copy(padded, p.iface)
		return padded
	case index:
		if iface, err := net.InterfaceByName(p.iface); err == nil {
			return binary.NativeEndian.AppendUint32(nil, uint32(iface.Index))
		}
	}
	return nil
}

func (p *packet) payload(load *expr.Payload) []byte {
	var fields map[uint32][]byte // by offset
	switch {
	case load.Base == expr.PayloadBaseTransportHeader:
		fields = map[uint32][]byte{0: portBytes(p.sourcePort), 2: portBytes(p.destinationPort)}
	case load.Base != expr.PayloadBaseNetworkHeader:
	case p.ipv4:
		fields = map[uint32][]byte{9: {p.protocol}, 12: p.source.AsSlice(), 16: p.destination.AsSlice()}
	default:
		fields = map[uint32][]byte{6: {p.protocol}, 8: p.source.AsSlice(), 24: p.destination.AsSlice()}
	}
	if field := fields[load.Offset]; int(load.Len) <= len(field) {
		return field[:load.Len]
	}
	return nil
}

func portBytes(port uint16) []byte {
	if port == 0 {
		return nil
	}
	return binary.BigEndian.AppendUint16(nil, port)
}

func (p *packet) conntrack(key expr.CtKey) []byte {
	switch {
	case p.state == 0:
	case key == expr.CtKeySTATE:
		return binary.NativeEndian.AppendUint32(nil, p.state)
	case key == expr.CtKeySTATUS && !p.outgoing: // firewalld asks whether it was redirected
		return make([]byte, 4)
	}
	return nil
}
