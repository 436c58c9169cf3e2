package lldp

import (
	"bytes"
	"encoding/binary"
	"net"
	"net/netip"
)

const etherType = 0x88CC

// nearestBridge is the address that no bridge forwards.
var nearestBridge = []byte{0x01, 0x80, 0xC2, 0x00, 0x00, 0x0E}

// The types of TLVs, and the subtypes of identifiers, of IEEE 802.1AB.
const (
	tlvEnd          = 0
	tlvChassis      = 1
	tlvPort         = 2
	tlvTimeToLive   = 3
	tlvDescription  = 4
	tlvName         = 5
	tlvCapabilities = 7
	tlvOrganisation = 127

	chassisByMAC = 4
	portByMAC    = 3

	bridgeOrRouter = 1<<2 | 1<<4
)

// An organisation's TLV starts with its OUI and a subtype.
var (
	maxFrameTLV = []byte{0x00, 0x12, 0x0F, 4}
	pfcTLV      = []byte{0x00, 0x80, 0xC2, 11}
)

// parse reports false for a frame that is malformed, that takes an announcement back, or that is a mere host's.
func parse(frame []byte) (Neighbour, bool) {
	const header = 14
	if len(frame) < header || !bytes.HasPrefix(frame, nearestBridge) {
		return Neighbour{}, false
	}
	n := Neighbour{Sender: net.HardwareAddr(frame[6:12]).String(), Origin: "LLDP"}
	values := map[int][]byte{}
	for rest := frame[header:]; len(rest) >= 2; {
		kind, length := int(rest[0]>>1), int(binary.BigEndian.Uint16(rest)&0x1FF)
		if kind == tlvEnd {
			break
		}
		if length > len(rest)-2 {
			return Neighbour{}, false
		}
		values[kind], rest = rest[2:2+length], rest[2+length:]
		if kind == tlvOrganisation {
			n.takeOrganisations(values[kind])
		}
	}
	chassis, port, life := values[tlvChassis], values[tlvPort], values[tlvTimeToLive]
	if len(chassis) < 2 || len(port) < 2 || len(life) < 2 || binary.BigEndian.Uint16(life) == 0 {
		return Neighbour{}, false
	}
	if c := values[tlvCapabilities]; len(c) == 4 && c[3] != 0 && c[3]&bridgeOrRouter == 0 {
		return Neighbour{}, false
	}
	n.Name, n.Chassis = tidy(string(values[tlvName])), identifier(chassis, chassisByMAC)
	n.Port = portName(identifier(port, portByMAC), port[0] == portByMAC, tidy(string(values[tlvDescription])))
	return n, true
}

func (n *Neighbour) takeOrganisations(value []byte) {
	if size, is := bytes.CutPrefix(value, maxFrameTLV); is && len(size) == 2 {
		n.MaxFrame = int(binary.BigEndian.Uint16(size))
	}
	if flagsAndMask, is := bytes.CutPrefix(value, pfcTLV); is && len(flagsAndMask) == 2 {
		n.PFC = new(flagsAndMask[1])
	}
}

// identifier reads a subtype and its value. That of a network address follows that of a hardware address.
func identifier(value []byte, byMAC byte) string {
	if value[0] == byMAC {
		return net.HardwareAddr(value[1:]).String()
	}
	if address, is := netip.AddrFromSlice(value[2:]); is && value[0] == byMAC+1 {
		return address.String()
	}
	return tidy(string(value[1:]))
}
