package verify

import (
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/ladder"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/pattern"
)

const (
	// smallestPacket is also the inline limit of old kernels. That of today's is a page.
	smallestPacket = 1024
	// oddOffset makes even a short read cross a page, in the file and in memory.
	oddOffset = pageSize - 3
	// tailLength holds a whole sector, and is no multiple of four.
	tailLength = 1021
)

// request is the shape of a read.
type request struct {
	offset   int64
	length   int
	buffered bool
}

// reading is a request with the bytes that it brought.
type reading struct {
	request
	data []byte
	// step is its place in the ladder.
	step int
}

func (e *engine) ladderSizes(l limit) []int {
	packet := 0
	if path := e.target.Path; path != nil {
		packet = path.MTU
	}
	top := l.single
	if !l.capped {
		top = max(top, pageSize) + 1 // The last step takes two RPCs.
	}
	return ladder.Sizes(top, smallestPacket, packet, pageSize, l.single)
}

// read makes one read into a poisoned buffer, which lies in memory as the bytes do in their page.
func (e *engine) read(r request) (outcome[[]byte], error) {
	f := e.file
	operation := facts.Operation{Call: facts.CallRead, Offset: r.offset, Length: r.length, Buffered: r.buffered}
	return call(e, operation, func() ([]byte, error) {
		lead := int(r.offset % pageSize)
		buffer := newBuffer(lead + r.length)[lead:]
		poison(buffer)
		if r.buffered {
			// The cache drops only whole folios, which reach 2 MiB.
			const folio = 2 << 20
			start := r.offset - r.offset%folio
			// The counters tell whether it worked.
			_ = f.forget(start, int64(roundUp(int(r.offset-start)+r.length, folio)))
			_ = setDirect(f.fd, false)
			defer setDirect(f.fd, f.direct) //nolint:errcheck // It worked when the file was opened.
		}
		n, err := f.readAt(buffer, r.offset)
		return buffer[:n], err
	})
}

func poison(buffer []byte) {
	for filled := copy(buffer, []byte{pattern.Poison}); filled < len(buffer); {
		filled += copy(buffer[filled:], buffer[:filled])
	}
}

// climb reads at rising sizes, one read at a time. Where it meets a bad range it starts again behind it.
func (e *engine) climb() error {
	e.begin("reading at rising sizes", 0)
	until := e.clock.share(2)
	if e.checksum != nil && e.result.Unproven == "" {
		until = e.clock.share(4)
	}
	for base := int64(0); base < e.result.Size; {
		readings, failed, err := e.climbFrom(base, until)
		if err == nil && failed.Errno == 0 {
			return e.judgeLadder(readings)
		}
		if e.result.Hang != nil {
			return err
		}
		if judged := e.judgeLadder(readings); err != nil || judged != nil {
			return errOver
		}
		fault, err := e.examineError(failed)
		if err != nil {
			return err
		}
		if fault.Steady() {
			if fault.Offset+tailLength >= e.result.Size && len(readings) > 0 {
				return nil // Only the end of the file is bad, and it comes last.
			}
			base = int64(roundUp(int(fault.End()-base), pageSize)) + base
		}
	}
	return nil
}

func (e *engine) climbFrom(base int64, until time.Time) (readings []reading, failed facts.Operation, err error) {
	direct, buffered := e.ladderRequests(base)
	climb := func(requests []request) bool {
		for _, r := range requests {
			if past(until) {
				// With the sizes proven, the time that is left goes to the checksum.
				if e.checksum == nil || e.result.Unproven != "" {
					err = e.stop(facts.StopOutOfTime)
				}
				return false
			}
			var step outcome[[]byte]
			if step, err = e.read(r); err != nil {
				return false
			}
			if e.result.Ladder = append(e.result.Ladder, step.Operation); step.Errno != 0 {
				failed = step.Operation
				failed.Offset, failed.Length = r.offset+int64(len(step.value)), r.length-len(step.value)
				return false
			}
			readings = append(readings, reading{r, step.value, len(e.result.Ladder) - 1})
			e.result.BytesRead = max(e.result.BytesRead, int64(len(step.value)))
			e.advance(0)
		}
		return true
	}
	if climb(direct) && len(buffered) > 0 {
		before := e.countMount()
		if climb(buffered) && before != nil && e.countMount().Since(before)["sends"] < uint64(len(buffered)) {
			e.result.Cached = true
		}
	}
	return readings, failed, err
}

// ladderRequests lists each size at an aligned and at an odd offset, the end of the file, and then a few
// sizes through the page cache.
func (e *engine) ladderRequests(base int64) (direct, buffered []request) {
	l, size := e.readLimit(), e.result.Size
	add := func(to *[]request, r request) {
		r.length = int(min(int64(r.length), size-r.offset))
		if r.length > 0 && !slices.Contains(*to, r) {
			*to = append(*to, r)
		}
	}
	for _, length := range e.ladderSizes(l) {
		add(&direct, request{offset: base, length: length})
		add(&direct, request{offset: base + oddOffset, length: length})
	}
	if tail := (request{offset: max(size-tailLength, base), length: min(tailLength, l.largest())}); !e.knownBad(tail) {
		add(&direct, tail)
	}
	if e.target.Mount != nil && !l.capped {
		for _, length := range []int{pageSize, 4*pageSize + 1, max(l.single, 16*pageSize)} {
			add(&buffered, request{offset: base, length: length, buffered: true})
		}
	}
	return direct, buffered
}
