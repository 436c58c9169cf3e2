package verify

import (
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/digest"
)

// chunk is the result of one read of the sequential pass.
type chunk struct {
	length int
	// sound says that the bytes were checked as they arrived, on whichever processor had them.
	sound bool
}

// sweep is one sequential pass over the file.
type sweep struct {
	*engine
	flight *flight[chunk]
	// next is where the next read starts, and end where the last one stops.
	next, end int64
	until     time.Time
	// repeatUntil is how long the end of the file leads back to its start.
	repeatUntil time.Time
	// sums is nil without a checksum. It has taken the first summed bytes.
	sums    digest.Sums
	summed  int64
	read    int64
	started time.Time
}

func (e *engine) readThrough() (err error) {
	if e.checksum != nil {
		err = e.readChecksummed()
	} else {
		_, err = e.sweep(nil)
	}
	if err != nil {
		return err
	}
	return e.checkLength()
}

// sweep reads the file from its start with several reads in flight, and steps over bad ranges.
// It reports whether sums has taken every byte.
func (e *engine) sweep(sums digest.Sums) (whole bool, err error) {
	s := sweep{
		engine: e, flight: newFlight[chunk](e, e.readLimit()), end: min(e.result.Size, e.length()),
		until: e.clock.lastStart,
	}
	if e.result.Origin == facts.FileFound {
		s.end = min(s.end, max(e.usualAmount(), e.Size))
	}
	if !e.Whole && e.result.Origin != facts.FileGiven {
		s.until = earlier(s.until, time.Now().Add(quickReadTime))
	}
	if sums != nil {
		s.sums, s.end = sums, e.result.Size
	}
	e.begin("reading", s.end)
	s.started = time.Now()
	err = s.run()
	if err == nil && s.next >= s.end && e.result.Origin == facts.FileScratch && e.Size == 0 {
		err = s.repeat()
	}
	s.flight.drain()
	if err != nil {
		return false, err
	}
	if s.next < s.end {
		e.result.Stopped = facts.StopOutOfTime
	}
	return s.summed == e.result.Size, nil
}

// repeat reads a scratch file again and again. One pass is too short to load a fast link or meet a rare fault.
func (s *sweep) repeat() error {
	s.repeatUntil = time.Now().Add(quickRepeatTime)
	if s.Whole {
		s.repeatUntil = time.Now().Add(wholeRepeatTime)
	}
	err := s.run()
	s.next = s.end
	return err
}

func (s *sweep) run() error {
	for {
		for !past(s.until) && s.flight.hasRoom() {
			again := !past(s.repeatUntil) && s.read < s.usualAmount() && len(s.result.Faults) == 0
			if again && s.next >= s.end {
				s.next = 0
			}
			start, end := s.goodStretch(s.next, s.end)
			if s.next = start; start >= end {
				break
			}
			if err := s.launch(s.flight.buffer(start, end)); err != nil {
				return err
			}
		}
		if s.flight.empty() {
			return nil
		}
		if err := s.land(); err != nil {
			return err
		}
	}
}

func (s *sweep) launch(buffer []byte) error {
	f, content, offset := s.file, s.content, s.next
	s.next += int64(len(buffer))
	return s.flight.launch(buffer, facts.Operation{
		Call: facts.CallRead, Offset: offset, Length: len(buffer),
	}, func() (chunk, error) {
		n, err := f.readAt(buffer, offset)
		return chunk{length: n, sound: content == nil || content.Matching(buffer[:n], offset) == n}, err
	})
}

func (s *sweep) land() error {
	landed, buffer, err := s.flight.land()
	if err != nil {
		return err
	}
	r := reading{request: request{offset: landed.Offset, length: landed.Length}, data: buffer[:landed.value.length]}
	s.account(r)
	if landed.Errno != 0 {
		r.length = len(r.data)
	}
	switch short := len(r.data) < r.length; {
	case short:
		// The file ends early, so there is nothing more to read.
		s.flight.drain()
		s.next = s.end
		return s.examineShort(r)
	case !landed.value.sound:
		if err := s.examineBytes(r, s.expected(r.request)); err != nil {
			return err
		}
	}
	if landed.Errno == 0 {
		return nil
	}
	s.flight.drain()
	failed := landed.Operation
	failed.Offset, failed.Length = failed.Offset+int64(r.length), failed.Length-r.length
	s.next = failed.Offset
	_, err = s.examineError(failed)
	return err
}

func (s *sweep) account(r reading) {
	if s.sums != nil && r.offset == s.summed {
		s.sums.Add(r.data)
		s.summed += int64(len(r.data))
	}
	s.read += int64(len(r.data))
	s.result.BytesRead = max(s.result.BytesRead, min(s.read, s.end))
	if len(s.result.Faults) == 0 { // Examining one takes time.
		s.result.ReadRate = float64(s.read) / time.Since(s.started).Seconds()
	}
	s.advance(r.offset + int64(len(r.data)))
}

// checkLength holds a pattern file against the length that its sectors state.
func (e *engine) checkLength() error {
	size, length := e.result.Size, e.length()
	if size > length {
		return e.examineSurplus(facts.Damage{Kind: facts.Appended, Offset: length, Length: size - length})
	}
	if size == length {
		return nil
	}
	r := request{offset: size, length: int(min(length-size, pageSize, int64(e.readLimit().largest())))}
	beyond, err := e.read(r)
	if err != nil || beyond.Errno != 0 || len(beyond.value) > 0 {
		return err // The file is still being written.
	}
	return e.examineShort(reading{request: r})
}

func (e *engine) examineSurplus(surplus facts.Damage) error {
	stored, tcp := e.fetch(e.TCP, request{offset: surplus.Offset, length: 1})
	if len(stored) > 0 {
		tcp.Outcome = facts.SameWrongBytes
	}
	_, err := e.addFault(facts.ReadFault{
		Offset: surplus.Offset, Length: surplus.Length, Damage: []facts.Damage{surplus}, Tries: 1, Failures: 1, TCP: tcp,
	})
	return err
}

// usualAmount is how much is read when no file and no size was given.
func (e *engine) usualAmount() int64 {
	if e.Whole {
		return 1 << 30
	}
	return 64 << 20
}
