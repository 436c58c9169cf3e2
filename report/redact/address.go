package redact

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"net/netip"
)

// Addresses are scrambled as Crypto-PAn does it: whether a bit is flipped depends only on the key and
// on the bits before it. Two addresses therefore share exactly as long a prefix as they did, which
// preserves every subnet, known or not.

// span is the leading bits of a number that stands at the top of a uint64.
type span struct {
	value  uint64
	length int
}

// space is a kind of number. Each of its ranges is mapped onto itself, so that a private address stays
// private and no other becomes link-local.
type space struct {
	name   string
	length int
	ranges []span
}

var (
	// The last byte stays. It tells nobody whose network this is, and keeps .1 and .255 what they are.
	ipv4 = &space{"IPv4", 24, []span{
		{0, 8}, {10 << 56, 8}, {0x6440 << 48, 10}, {127 << 56, 8}, {0xa9fe << 48, 16}, {0xac10 << 48, 12}, {0xc0a8 << 48, 16}, {224 << 56, 3},
	}}
	ipv6Network = &space{
		"IPv6", 64, []span{{0, 64}, {0x20 << 56, 3}, {0xfd << 56, 8}, {0xfe80 << 48, 64}, {0xff << 56, 8}},
	}
	// identifier is a MAC address, a GUID, or the lower half of an IPv6 address or a GID. One space
	// serves them all, as a port's GUID is also the end of its GID and of its IPoIB address.
	identifier = &space{"identifier", 64, []span{{0, 64}}}
)

type bitPlace struct {
	space  *space
	before span
}

func (r *Redactor) scramble(s *space, value uint64) uint64 {
	// Bits are fixed for as long as they could lead into a range, and for the one that leaves it.
	fixed := 0
	for _, within := range s.ranges {
		fixed = max(fixed, min(bits.LeadingZeros64(value^within.value)+1, within.length))
	}
	scrambled := value
	for i := fixed; i < s.length; i++ {
		// The first free bit is always flipped, so that no address stands in for itself.
		if i == fixed || r.flipped(bitPlace{s, span{value >> (64 - i), i}}) {
			scrambled ^= 1 << (63 - i)
		}
	}
	return scrambled
}

func (r *Redactor) flipped(at bitPlace) bool {
	flip, known := r.flips[at]
	if !known {
		flip = r.digest(at.space.name, fmt.Sprint(at.before))[0]&1 == 1
		r.flips[at] = flip
	}
	return flip
}

func (r *Redactor) address(a netip.Addr) netip.Addr {
	raw := a.As16()
	switch plain := a.Unmap(); {
	case !a.IsValid(), plain.IsLoopback(), plain.IsUnspecified(), plain.IsMulticast():
		return a.WithZone(r.Text(a.Zone()))
	case plain.Is4():
		const firstReserved = 240 // netmasks lie above it
		if raw[12] < firstReserved {
			binary.BigEndian.PutUint32(raw[12:],
				uint32(r.scramble(ipv4, uint64(binary.BigEndian.Uint32(raw[12:]))<<32)>>32))
		}
		if a.Is4() {
			return netip.AddrFrom16(raw).Unmap()
		}
	default:
		binary.BigEndian.PutUint64(raw[:], r.scramble(ipv6Network, binary.BigEndian.Uint64(raw[:])))
		r.scrambleIdentifier(raw[8:])
	}
	return netip.AddrFrom16(raw).WithZone(r.Text(a.Zone()))
}

// scrambleIdentifier changes the 6 bytes of a MAC address, or the 8 of a GUID, in place.
func (r *Redactor) scrambleIdentifier(raw []byte) {
	var padded [8]byte
	copy(padded[:], raw)
	binary.BigEndian.PutUint64(padded[:], r.scramble(identifier, binary.BigEndian.Uint64(padded[:])))
	copy(raw, padded[:])
}
