// Package pattern generates and checks pattern files, in which each sector names its file and its
// offset, so that damage describes itself.
//
// Users keep such files, so version 1 must never change; docs/verify.md specifies it. A new layout
// needs a new digit in the magic.
package pattern

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
)

// SectorSize is the length of a header and its body.
const SectorSize = 512

// Poison fills a buffer before a read, to show bytes that were never delivered. No pattern file holds
// it, nor a zero byte.
const Poison = 0xa5

const (
	family = "NFSRDMADOC:"
	magic  = family + "1"

	// A header is a line of text: the magic, then three fields of a space and 16 hexadecimal digits.
	fieldSize  = 17
	idAt       = len(magic) + 1
	sizeAt     = idAt + fieldSize
	offsetAt   = sizeAt + fieldSize
	headerSize = offsetAt + fieldSize
	bodySize   = SectorSize - headerSize

	// A body is a slice of a random table that fits the processor's first cache, so checking is a
	// plain comparison. The number of slices is prime: sectors a power of two apart never share one.
	bodyCount  = 16381
	bodyStride = 1021
)

// Pattern is the content of one file.
type Pattern struct {
	id uint64
	// Size is the length that the file was written with, and 0 if that was left open.
	Size int64

	header [headerSize]byte
	table  [bodyCount + bodySize]byte
}

// New returns a pattern that no other file has.
func New(size int64) *Pattern { return derive(rand.Uint64(), size) }

func derive(id uint64, size int64) *Pattern {
	p := &Pattern{id: id, Size: size}
	copy(p.header[:], magic)
	for at, value := range map[int]uint64{idAt: id, sizeAt: uint64(size), offsetAt: 0} {
		p.header[at-1] = ' '
		putHex(p.header[at:], value)
	}
	p.header[headerSize-1] = '\n'

	state := id
	for filled := 0; filled < len(p.table); {
		if b := byte(splitMix64(&state)); b != 0 && b != Poison {
			p.table[filled] = b
			filled++
		}
	}
	return p
}

// splitMix64 is spelled out because the format depends on its exact output.
func splitMix64(state *uint64) uint64 {
	*state += 0x9e3779b97f4a7c15
	z := *state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func putHex(to []byte, value uint64) {
	binary.BigEndian.PutUint64(to, hexDigits(uint32(value>>32)))
	binary.BigEndian.PutUint64(to[8:], hexDigits(uint32(value)))
}

// hexDigits converts eight digits at once: it spreads the nibbles over bytes, then makes each a character.
func hexDigits(value uint32) uint64 {
	const ones = 0x0101010101010101
	x := uint64(value)
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	x = (x | x<<4) & (0x0f * ones)
	letters := (x + 6*ones) >> 4 & ones
	return x + '0'*ones + letters*('a'-'0'-10)
}

// bodyStart is where in the table the body of the sector at offset starts.
func bodyStart(offset int64) int {
	return int(uint64(offset) / SectorSize % bodyCount * bodyStride % bodyCount)
}

func (p *Pattern) putSector(to *[SectorSize]byte, offset int64) {
	*(*[headerSize]byte)(to[:]) = p.header
	putHex(to[offsetAt:], uint64(offset))
	copy(to[headerSize:], p.table[bodyStart(offset):])
}

// matchingSectors is the inner loop of checking. It returns the length of the whole sectors at the
// start of got that are those at offset, and may stop early: at each 4 GiB, where the upper digits change.
func (p *Pattern) matchingSectors(got []byte, offset int64) (done int) {
	const lowDigitsAt = offsetAt + 8
	common := p.header
	putHex(common[offsetAt:], uint64(offset))
	for low, body := uint32(offset), bodyStart(offset); len(got)-done >= SectorSize; done += SectorSize {
		sector := (*[SectorSize]byte)(got[done:])
		if *(*[lowDigitsAt]byte)(sector[:]) != *(*[lowDigitsAt]byte)(common[:]) ||
			binary.BigEndian.Uint64(sector[lowDigitsAt:]) != hexDigits(low) || sector[headerSize-1] != '\n' ||
			!bytes.Equal(sector[headerSize:], p.table[body:body+bodySize]) {
			break
		}
		if low += SectorSize; low == 0 {
			return done + SectorSize
		}
		if body += bodyStride; body >= bodyCount {
			body -= bodyCount
		}
	}
	return done
}

// part returns the pattern from offset to the end of that sector, and at most limit bytes.
func (p *Pattern) part(sector *[SectorSize]byte, offset int64, limit int) []byte {
	within := int(offset % SectorSize)
	p.putSector(sector, offset-int64(within))
	return sector[within:min(SectorSize, within+limit)]
}

// Fill sets to to the bytes at offset.
func (p *Pattern) Fill(to []byte, offset int64) {
	var sector [SectorSize]byte
	for len(to) > 0 {
		n := SectorSize
		if offset%SectorSize == 0 && len(to) >= SectorSize {
			p.putSector((*[SectorSize]byte)(to), offset)
		} else {
			n = copy(to, p.part(&sector, offset, len(to)))
		}
		to, offset = to[n:], offset+int64(n)
	}
}

// Matching returns how many of the leading bytes of got are those at offset.
func (p *Pattern) Matching(got []byte, offset int64) int {
	var sector [SectorSize]byte
	for done := 0; done < len(got); {
		rest, at := got[done:], offset+int64(done)
		if at%SectorSize == 0 {
			if whole := p.matchingSectors(rest, at); whole > 0 {
				done += whole
				continue
			}
		}
		want := p.part(&sector, at, len(rest))
		same := commonPrefix(rest, want)
		if done += same; same < len(want) {
			return done
		}
	}
	return len(got)
}

func commonPrefix(a, b []byte) int {
	const stride = 64
	n, limit := 0, min(len(a), len(b))
	for n+stride <= limit && bytes.Equal(a[n:n+stride], b[n:n+stride]) {
		n += stride
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}
