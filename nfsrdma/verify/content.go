package verify

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/pattern"
)

// ladderFaults is enough to describe wrong bytes that return at every size.
const ladderFaults = 3

// judgeLadder comes after the climb, when there are enough bytes to recognise a damaged pattern file by.
// The reads of any other file are held against the largest of them.
func (e *engine) judgeLadder(readings []reading) error {
	if len(readings) == 0 {
		return nil
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(len(b.data), len(a.data)) })
	if err := e.identify(readings); err != nil {
		return err
	}
	var suspects []reading
	for _, r := range readings {
		if !e.agrees(r, readings[0]) {
			e.result.Ladder[r.step].WrongBytes = true
			suspects = append(suspects, r)
		}
	}
	if e.content == nil && len(suspects) > 0 {
		return e.arbitrate(suspects[len(suspects)-1], readings[0])
	}
	for _, r := range suspects {
		if len(e.result.Faults) >= ladderFaults {
			break
		}
		if err := e.examineBytes(r, e.expected(r.request)); err != nil {
			return err
		}
	}
	return nil
}

func (e *engine) agrees(r, reference reading) bool {
	if e.content != nil {
		want := e.expectedLength(r.request)
		return len(r.data) >= want && e.content.Matching(r.data[:want], r.offset) == want
	}
	return len(r.data) == r.length && bytes.Equal(r.data, overlay(r, reference))
}

// overlay returns the bytes of r, with those of other wherever it has any.
func overlay(r, other reading) []byte {
	merged := make([]byte, r.length)
	copy(merged, r.data)
	if shift := other.offset - r.offset; shift >= 0 && shift < int64(len(merged)) {
		copy(merged[shift:], other.data)
	} else if shift < 0 && -shift < int64(len(other.data)) {
		copy(merged, other.data[-shift:])
	}
	return merged
}

// identify learns whether an existing file is a pattern file.
func (e *engine) identify(readings []reading) error {
	if e.content != nil {
		return nil
	}
	samples := make([]pattern.Sample, len(readings))
	for i, r := range readings {
		samples[i] = pattern.Sample{Offset: r.offset, Data: r.data}
	}
	content, err := pattern.Identify(e.result.Size, samples...)
	if err != nil && e.result.Origin == facts.FileGiven {
		return e.refuse(e.result.File + ": " + err.Error())
	}
	e.content, e.result.Pattern = content, content != nil
	return nil
}

// length is how long the file should be.
func (e *engine) length() int64 {
	if e.content != nil && e.content.Size > 0 {
		return e.content.Size
	}
	return e.result.Size
}

func (e *engine) expectedLength(r request) int {
	return int(max(min(int64(r.length), e.length()-r.offset), 0))
}

// expected needs a pattern file.
func (e *engine) expected(r request) []byte {
	want := make([]byte, e.expectedLength(r))
	e.content.Fill(want, r.offset)
	return want
}
