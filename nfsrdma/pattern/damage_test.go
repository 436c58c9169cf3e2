package pattern

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// victim is a read of a pattern file that is about to be damaged.
type victim struct {
	*rand.Rand
	pattern    *Pattern
	offset     int64
	data, want []byte
}

func newVictim(seed uint64) *victim {
	v := &victim{Rand: rand.New(rand.NewPCG(seed, 0))}
	v.pattern = derive(v.Uint64(), 1<<41)
	v.offset = 1<<20 + v.Int64N(1<<40)
	v.want = content(v.pattern, v.offset, 32<<10)
	v.data = bytes.Clone(v.want)
	return v
}

// span picks at least least bytes: whole sectors, or else anywhere.
func (v *victim) span(least int) (start, end int) {
	start = v.IntN(len(v.data) / 2)
	end = start + least + v.IntN(1<<v.IntN(14))
	if v.IntN(2) == 0 {
		start += SectorSize - v.within(start)
		end += 2*SectorSize - v.within(end)
	}
	return start, end
}

func (v *victim) within(at int) int { return int((v.offset + int64(at)) % SectorSize) }

// replace overwrites a span. It declines if the span's edges cannot be seen: where the new bytes
// equal the old, or would have had they reached further.
func (v *victim) replace(kind facts.DamageKind, least int, shift int64, source func(offset int64, length int) []byte) (facts.Damage, bool) {
	start, end := v.span(least)
	other := source(v.offset-shift, len(v.data))
	copy(v.data[start:end], other[start:end])
	visible := func(edge, inside, outside int) bool {
		return v.within(edge) == 0 || other[inside] != v.want[inside] && other[outside] != v.want[outside]
	}
	return facts.Damage{Kind: kind, Offset: v.offset + int64(start), Length: int64(end - start), Shift: shift},
		start > 0 && visible(start, start, start-1) && visible(end, end-1, end)
}

func (v *victim) own(offset int64, length int) []byte { return content(v.pattern, offset, length) }

func repeated(value byte) func(int64, int) []byte {
	return func(_ int64, length int) []byte { return bytes.Repeat([]byte{value}, length) }
}

func (v *victim) signed(n int64) int64 { return n * int64(1-2*v.IntN(2)) }

// holdsHeader is the least length that surely holds a header and some of its body.
const holdsHeader = SectorSize + headerSize + convincing

var harms = map[facts.DamageKind]func(*victim) (facts.Damage, bool){
	facts.FlippedBits: func(v *victim) (facts.Damage, bool) {
		start := v.IntN(len(v.data) - 100)
		d := facts.Damage{Kind: facts.FlippedBits, Offset: v.offset + int64(start), Bits: 1 + v.IntN(4)}
		for i, at := 0, start; i < d.Bits; i, at = i+1, at+1+v.IntN(convincing-1) {
			v.data[at] ^= 1 << v.IntN(8)
			d.Length = int64(at + 1 - start)
		}
		return d, true
	},
	facts.Zeroed:      func(v *victim) (facts.Damage, bool) { return v.replace(facts.Zeroed, 2, 0, repeated(0)) },
	facts.Undelivered: func(v *victim) (facts.Damage, bool) { return v.replace(facts.Undelivered, 2, 0, repeated(Poison)) },
	facts.Shifted: func(v *victim) (facts.Damage, bool) {
		shift := v.signed(1 + v.Int64N(1<<v.IntN(12)))
		d, ok := v.replace(facts.Shifted, headerSize+2*convincing, shift, v.own)
		return d, ok && shift%SectorSize != 0
	},
	facts.Misplaced: func(v *victim) (facts.Damage, bool) {
		return v.replace(facts.Misplaced, holdsHeader, v.signed(SectorSize*(1+v.Int64N(2000))), v.own)
	},
	facts.Stale: func(v *victim) (facts.Damage, bool) {
		earlier := derive(v.Uint64(), v.pattern.Size)
		return v.replace(facts.Stale, holdsHeader, 0, func(offset int64, length int) []byte { return content(earlier, offset, length) })
	},
	facts.Garbled: func(v *victim) (facts.Damage, bool) {
		return v.replace(facts.Garbled, convincing, 0, func(_ int64, length int) []byte {
			noise := make([]byte, length)
			for i := range noise {
				noise[i] = v.want[i] ^ byte(1+v.IntN(255))
			}
			return noise
		})
	},
	facts.Truncated: func(v *victim) (facts.Damage, bool) {
		v.data = v.data[:v.IntN(len(v.data))]
		return facts.Damage{Kind: facts.Truncated, Offset: v.offset + int64(len(v.data)), Length: int64(len(v.want) - len(v.data))}, true
	},
}

func TestDamageDescribesItself(t *testing.T) {
	const seeds = 600
	for kind, harm := range harms {
		t.Run(string(kind), func(t *testing.T) {
			tried := 0
			for seed := range uint64(seeds) {
				v := newVictim(seed)
				want, ok := harm(v)
				if !ok {
					continue
				}
				tried++
				if got := v.pattern.Examine(v.data, v.offset, len(v.want)); !slices.Equal(got, []facts.Damage{want}) {
					t.Errorf("seed %d, from byte %d of a sector: got %+v, want %+v", seed, want.Offset%SectorSize, got, want)
				}
			}
			if tried < seeds*3/4 {
				t.Errorf("only %d of %d cases had visible edges", tried, seeds)
			}
		})
	}
}

// A reply whose header is taken for data does this.
func TestInsertedBytesPushTheRestBack(t *testing.T) {
	p := derive(1, 0)
	want := content(p, 0, 8192)
	got := slices.Concat(bytes.Repeat([]byte{0x7f, 0xfe}, 42), want)[:len(want)]
	expected := []facts.Damage{{Kind: facts.Garbled, Length: 84}, {Kind: facts.Shifted, Offset: 84, Length: 8192 - 84, Shift: 84}}
	if damage := p.Examine(got, 0, len(want)); !slices.Equal(damage, expected) {
		t.Errorf("got %+v, want %+v", damage, expected)
	}
}

func TestCompareNeedsNoPattern(t *testing.T) {
	want := make([]byte, 8192)
	_, _ = rand.NewChaCha8([32]byte{}).Read(want)
	got := bytes.Clone(want)
	got[10] ^= 4
	clear(got[1024:2048])
	copy(got[4096:], want[4093:])
	expected := []facts.Damage{
		{Kind: facts.FlippedBits, Offset: 10, Length: 1, Bits: 1},
		{Kind: facts.Zeroed, Offset: 1024, Length: 1024},
		{Kind: facts.Shifted, Offset: 4096, Length: 4096, Shift: 3},
	}
	if damage := Compare(got, want, 0); !slices.Equal(damage, expected) {
		t.Errorf("got %+v, want %+v", damage, expected)
	}
}

func FuzzDamageCoversEveryWrongByte(f *testing.F) {
	p := derive(1, 0)
	f.Add(content(p, 700, 2000), uint16(100))
	f.Add(slices.Concat(content(derive(2, 0), 0, 600), make([]byte, 40), content(p, 0, 900)), uint16(0))
	f.Add(bytes.Repeat(content(p, 0, 90), 100), uint16(0))
	f.Fuzz(func(t *testing.T, got []byte, at uint16) {
		offset := int64(at)
		want := content(p, offset, len(got))
		for _, damage := range [][]facts.Damage{p.Examine(got, offset, len(got)), Compare(got, want, offset)} {
			mended, end := bytes.Clone(got), offset
			for _, d := range damage {
				if d.Offset < end || d.Length < 1 {
					t.Fatalf("overlapping or empty: %+v", damage)
				}
				end = d.End()
				copy(mended[d.Offset-offset:end-offset], want[d.Offset-offset:])
			}
			if !bytes.Equal(mended, want) {
				t.Fatalf("wrong bytes outside %+v", damage)
			}
		}
	})
}
