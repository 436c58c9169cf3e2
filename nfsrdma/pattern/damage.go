package pattern

import (
	"bytes"
	"math/bits"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	// convincing is the number of bytes that do not agree by chance.
	convincing = 16
	// nearby is how far bytes that carry no header are looked for.
	nearby = 4096
	// maxDamages bounds the work on a hopeless read. What follows them is reported as one garbled run.
	maxDamages = 64
)

// Examine describes how got differs from the length bytes at offset. It returns nil if it does not.
func (p *Pattern) Examine(got []byte, offset int64, length int) []facts.Damage {
	if len(got) == length && p.Matching(got, offset) == length {
		return nil
	}
	c := comparison{pattern: p, got: got, want: make([]byte, length), offset: offset}
	p.Fill(c.want, offset)
	return c.damages()
}

// Compare is Examine for two reads of any file. It cannot tell where foreign bytes came from.
func Compare(got, want []byte, offset int64) []facts.Damage {
	c := comparison{got: got, want: want, offset: offset}
	return c.damages()
}

type comparison struct {
	// pattern is nil for a file of another kind.
	pattern   *Pattern
	got, want []byte
	offset    int64
	// floor is the end of the previous damage.
	floor int
}

// run is an explanation that holds for got[start:end].
type run struct {
	start, end int
	kind       facts.DamageKind
	shift      int64
}

func (c *comparison) damages() []facts.Damage {
	var found []facts.Damage
	wanted := len(c.want)
	c.got = c.got[:min(len(c.got), wanted)]
	c.want = c.want[:len(c.got)]
	for {
		at := c.floor + commonPrefix(c.got[c.floor:], c.want[c.floor:])
		if at == len(c.got) {
			break
		}
		r := run{start: at, end: len(c.got), kind: facts.Garbled}
		if len(found) < maxDamages-1 {
			r = c.explain(at)
		}
		damage := c.describe(at, r)
		found, c.floor = append(found, damage), int(damage.End()-c.offset)
	}
	if missing := wanted - len(c.got); missing > 0 {
		found = append(found,
			facts.Damage{Kind: facts.Truncated, Offset: c.offset + int64(len(c.got)), Length: int64(missing)})
	}
	return found
}

// explain picks the explanation that reaches furthest from a wrong byte.
func (c *comparison) explain(at int) run {
	best := run{start: at, end: at}
	for _, r := range []run{
		c.filled(at, 0, facts.Zeroed), c.filled(at, Poison, facts.Undelivered), c.foreign(at), c.slipped(at),
	} {
		if r.start <= at && r.end > best.end {
			best = r
		}
	}
	if best.end-at >= convincing {
		return best
	}
	noise := c.noise(at)
	// A few bytes are what they seem only if nothing else is wrong beside them.
	if best.end >= noise.end && (best.end-at > 1 || bits.OnesCount8(c.got[at]^c.want[at]) > 1) {
		return best
	}
	return noise
}

func (c *comparison) filled(at int, value byte, kind facts.DamageKind) run {
	end := at
	for end < len(c.got) && c.got[end] == value {
		end++
	}
	return run{start: at, end: end, kind: kind}
}

// foreign believes a header near at, which says where its sector belongs.
func (c *comparison) foreign(at int) (best run) {
	if c.pattern == nil {
		return best
	}
	from := max(at-headerSize+1, 0)
	for position, h := range headers(c.got[from:min(at+SectorSize+headerSize, len(c.got))]) {
		if r := c.follow(from+position, h); r.start <= at && r.end > best.end {
			best = r
		}
	}
	return best
}

// follow finds all the bytes around a header that continue its sector. A header whose body is not
// its own was merely damaged, and gives an empty run.
func (c *comparison) follow(position int, h header) run {
	source, r := c.pattern, run{start: position, shift: c.offset + int64(position) - h.offset}
	switch {
	case h.id != source.id:
		source, r.kind = derive(h.id, h.size), facts.Stale
	case r.shift == 0:
		return run{}
	default:
		r.kind = kindOfShift(r.shift)
	}
	matching := source.Matching(c.got[position:], h.offset)
	if matching < headerSize+convincing {
		return run{}
	}
	r.end = position + matching
	before := make([]byte, max(min(int64(position-c.floor), h.offset, SectorSize+int64(headerSize)), 0))
	source.Fill(before, h.offset-int64(len(before)))
	for i := len(before) - 1; i >= 0 && before[i] == c.got[r.start-1]; i-- {
		r.start--
	}
	return r
}

// slipped looks for the wrong bytes a little to either side of their place.
func (c *comparison) slipped(at int) (best run) {
	if at+convincing > len(c.got) {
		return best
	}
	from := max(at-nearby, 0)
	around, start := c.want[from:min(at+nearby, len(c.want))], c.offset+int64(from)
	if c.pattern != nil {
		start = max(c.offset+int64(at)-nearby, 0)
		around = make([]byte, 2*nearby)
		c.pattern.Fill(around, start)
	}
	needle := c.got[at : at+convincing]
	if c.pattern == nil && bytes.Index(around, needle) != bytes.LastIndex(around, needle) {
		return best // Such bytes could have come from anywhere.
	}
	for position := range occurrences(around, needle) {
		source := start + int64(position)
		shift := c.offset + int64(at) - source
		if end := at + c.continuing(at, source); end > max(best.end, at) {
			best = run{start: at, end: end, kind: kindOfShift(shift), shift: shift}
		}
	}
	return best
}

// continuing returns how many bytes from at are those of the offset source.
func (c *comparison) continuing(at int, source int64) int {
	if c.pattern == nil {
		return commonPrefix(c.got[at:], c.want[source-c.offset:])
	}
	// A header with one wrong digit can look like its neighbour's: only bytes of a body convince.
	matching := c.pattern.Matching(c.got[at:], source)
	if int(source%SectorSize)+matching < headerSize+convincing {
		return 0
	}
	return matching
}

func kindOfShift(shift int64) facts.DamageKind {
	if shift%SectorSize == 0 {
		return facts.Misplaced
	}
	return facts.Shifted
}

// noise runs until the bytes are right again, or until something else explains them.
func (c *comparison) noise(at int) run {
	end := at + 1
	for i := end; i < len(c.got) && i-end < convincing; i++ {
		if c.got[i] != c.want[i] {
			end = i + 1
		}
	}
	for _, value := range []byte{0, Poison} {
		if found := bytes.Index(c.got[at+1:end], bytes.Repeat([]byte{value}, convincing)); found >= 0 {
			end = at + 1 + found
		}
	}
	if c.pattern != nil {
		for position, h := range headers(c.got[at:end]) {
			if r := c.follow(at+position, h); r.start > at {
				end = r.start
				break
			}
		}
	}
	return run{start: at, end: end, kind: facts.Garbled}
}

// describe gives a run its edges: its first and last wrong byte, or the edges of their sectors if the
// explanation holds that far. Foreign sectors start much like the right ones.
func (c *comparison) describe(first int, r run) facts.Damage {
	start, end := first, r.end
	for c.got[end-1] == c.want[end-1] {
		end--
	}
	within := func(at int) int { return int((c.offset + int64(at)) % SectorSize) }
	if edge := start - within(start); edge >= max(r.start, c.floor) {
		start = edge
	}
	if edge := end + (SectorSize-within(end))%SectorSize; edge <= r.end {
		end = edge
	}
	damage := facts.Damage{Kind: r.kind, Offset: c.offset + int64(start), Length: int64(end - start), Shift: r.shift}
	if r.kind != facts.Garbled {
		return damage
	}
	wrongBytes, wrongBits := 0, 0
	for i := start; i < end; i++ {
		flipped := bits.OnesCount8(c.got[i] ^ c.want[i])
		wrongBytes, wrongBits = wrongBytes+min(flipped, 1), wrongBits+flipped
	}
	// Unrelated bytes differ in four bits on average.
	if wrongBits <= 2*wrongBytes {
		damage.Kind, damage.Bits = facts.FlippedBits, wrongBits
	}
	return damage
}
