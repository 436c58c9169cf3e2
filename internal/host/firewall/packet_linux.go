package firewall

import (
	"encoding/binary"
	"net"
	"net/netip"

	"github.com/google/nftables/expr"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// packet is what is known of a packet. A method returns nothing for what is not.
type packet struct {
	outgoing                    bool
	iface                       string
	ipv4                        bool
	protocol                    byte
	source, destination         netip.Addr
	sourcePort, destinationPort ports
	// state is conntrack's, as a bit. It is 0 once a rule may have exempted the packet from tracking.
	state uint32
}

// ports are the lowest and the highest that a port may be.
type ports [2]uint16

var (
	// Soft-RoCE sets the two highest bits of its source port (RXE_ROCE_V2_SPORT).
	roceSourcePorts = ports{0xc000, 0xffff}
	// A TCP client takes a reserved port or an ephemeral one.
	tcpSourcePorts = ports{512, 0xffff}
)

// packetsOf returns the first packet of a connection in each direction. RoCE sends both to one port from any
// other, so conntrack takes neither for a reply.
func packetsOf(test *facts.FirewallTest) (incoming, outgoing *packet) {
	request := &packet{
		iface: test.Interface, ipv4: test.Server.Is4(), protocol: unix.IPPROTO_UDP, state: expr.CtStateBitNEW,
		source: test.Client, destination: test.Server,
		sourcePort: roceSourcePorts, destinationPort: ports{uint16(test.Port), uint16(test.Port)},
	}
	reply := new(*request)
	reply.source, reply.destination = test.Server, test.Client
	if test.Protocol == "tcp" {
		request.protocol, request.sourcePort = unix.IPPROTO_TCP, tcpSourcePorts
		reply.protocol, reply.state = unix.IPPROTO_TCP, expr.CtStateBitESTABLISHED
		reply.sourcePort, reply.destinationPort = request.destinationPort, request.sourcePort
	}
	incoming, outgoing = request, reply
	if test.AtClient {
		incoming, outgoing = reply, request
	}
	outgoing.outgoing = true
	return incoming, outgoing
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

func (p *packet) payload(load *expr.Payload) value {
	// nft loads both ports at once if a rule names both.
	both := func(end int) []byte {
		return append(portBytes(p.sourcePort[end]), portBytes(p.destinationPort[end])...)
	}
	if load.Base == expr.PayloadBaseTransportHeader && load.Offset%2 == 0 && load.Offset+load.Len <= 4 {
		return value{low: both(0)[load.Offset:][:load.Len], high: both(1)[load.Offset:][:load.Len]}
	}
	var fields map[uint32][]byte // by offset
	switch {
	case load.Base != expr.PayloadBaseNetworkHeader:
	case p.ipv4:
		fields = map[uint32][]byte{9: {p.protocol}, 12: p.source.AsSlice(), 16: p.destination.AsSlice()}
	default:
		fields = map[uint32][]byte{6: {p.protocol}, 8: p.source.AsSlice(), 24: p.destination.AsSlice()}
	}
	if field := fields[load.Offset]; int(load.Len) <= len(field) {
		return exactly(field[:load.Len])
	}
	return value{}
}

func portBytes(port uint16) []byte { return binary.BigEndian.AppendUint16(nil, port) }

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
