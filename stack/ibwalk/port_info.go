package ibwalk

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// speedFields says which of PortInfo's later fields for speeds are valid. A switch tells that only for port 0.
type speedFields struct{ extended, second bool }

func speedFieldsOf(info []byte) speedFields {
	const hasExtendedSpeeds, hasSecondMask, hasSecondSpeeds = 0x4000, 0x8000, 0x0800
	mask := binary.BigEndian.Uint32(info[20:])
	return speedFields{
		extended: mask&hasExtendedSpeeds != 0,
		second:   mask&hasSecondMask != 0 && word(info, 60)&hasSecondSpeeds != 0,
	}
}

var portStates = map[byte]facts.PortState{
	1: facts.PortDown, 2: facts.PortInit, 3: facts.PortArmed, 4: facts.PortActive, 5: facts.PortActive,
}

func (n *node) decodePort(number int, info []byte) *facts.HopPort {
	const extendedDisabled = 30
	enabledExtended := info[63] & 0x1F
	if enabledExtended == extendedDisabled {
		enabledExtended = 0
	}
	port := &facts.HopPort{
		Number: number, State: portStates[info[32]&0xF],
		Enabled: facts.LinkRate{
			Width: widest(info[29]), Speed: n.speeds.fastest(info[35], enabledExtended, info[56]),
		},
		Supported: facts.LinkRate{Width: widest(info[30]), Speed: n.speeds.fastest(info[32]>>4, info[62], info[56]>>3)},
	}
	text := string(port.State)
	if port.State != facts.PortDown {
		port.Active = facts.LinkRate{
			Width: widest(info[31]), Speed: n.speeds.fastest(info[35]>>4, info[62]>>4, info[56]>>5),
		}
		text += fmt.Sprintf(" at %v; enabled up to %v, supported up to %v", port.Active, port.Enabled, port.Supported)
	}
	port.Source = facts.Source{Name: n.sourceName(portInfo, number), Text: text}
	return port
}

func (n *node) sourceName(what attribute, port int) string {
	return fmt.Sprintf("%s of LID %d port %d", what.name, n.hop.LID, port)
}

// widest returns the most lanes in a mask of widths.
func widest(mask byte) (lanes int) {
	for bit, width := range []int{1, 4, 8, 12, 2} {
		if mask&(1<<bit) != 0 {
			lanes = max(lanes, width)
		}
	}
	return lanes
}

// fastest names the highest speed in the low bits of three masks, of which a later one overrides an earlier.
func (f speedFields) fastest(base, extended, second byte) string {
	switch {
	case f.second && second&3 != 0:
		return "XDR"
	case f.extended && extended&0xF != 0:
		return []string{"FDR", "EDR", "HDR", "NDR"}[bits.Len8(extended&0xF)-1]
	}
	return []string{"", "SDR", "DDR", "QDR"}[bits.Len8(base&7)]
}
