package verify

import (
	"bytes"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/pattern"
)

// maxDamage is how many runs of wrong bytes a fault details.
const maxDamage = 8

// examineBytes describes a read that did not bring want, repeats it, and has the built-in client read the same.
func (e *engine) examineBytes(r reading, want []byte) error {
	got := r.data[:min(len(r.data), len(want))]
	damage := pattern.Compare(got, want, r.offset)
	if e.content != nil {
		damage = e.content.Examine(got, r.offset, len(want))
	}
	for i, d := range damage {
		if d.Kind == facts.Truncated && e.endsAt(d.Offset) {
			damage[i].Length = e.length() - d.Offset
		}
	}
	known := len(e.result.Faults)
	if e.addDamage(damage); len(e.result.Faults) == known {
		if e.result.Stopped == facts.StopManyFaults {
			return errOver
		}
		return nil
	}
	defer func(interrupted facts.Progress) { e.result.Progress = interrupted }(e.result.Progress)
	e.begin("examining wrong bytes", 0)

	fault := &e.result.Faults[known]
	fault.Buffered = r.buffered
	err := e.repeat(fault, func() (bool, error) {
		again, err := e.read(r.request)
		return !bytes.Equal(again.value[:min(len(again.value), len(want))], want), err
	})
	if e.result.Hang == nil {
		fault.TCP, fault.RDMA = e.secondOpinions(r.request, want, got)
	}
	return err
}

// endsAt reports whether a read that stopped short met the end of the file.
func (e *engine) endsAt(offset int64) bool {
	next, err := e.read(request{offset: offset, length: 1})
	return err == nil && next.Errno == 0 && len(next.value) == 0
}

// examineShort is examineBytes for a read that met the end of the file too early.
func (e *engine) examineShort(r reading) error {
	if e.content != nil {
		return e.examineBytes(r, e.expected(r.request))
	}
	return e.arbitrate(r, r)
}

// arbitrate settles which of two reads of unknown bytes is wrong. A read over TCP decides, or else the reference.
func (e *engine) arbitrate(suspect, reference reading) error {
	for _, r := range []reading{suspect, reference} {
		want, opinion := e.fetch(e.TCP, r.request)
		if opinion.Outcome != facts.ReadWell {
			break
		}
		if !bytes.Equal(r.data, want) {
			return e.examineBytes(r, want)
		}
	}
	return e.examineBytes(suspect, overlay(suspect, reference))
}

// addDamage extends the faults that the damage continues, and makes one new fault of the rest.
func (e *engine) addDamage(damage []facts.Damage) {
	var fresh *facts.ReadFault
	for _, d := range damage {
		touched := slices.IndexFunc(e.result.Faults, func(f facts.ReadFault) bool {
			return f.Errno == 0 && d.Offset <= f.End() && d.End() >= f.Offset
		})
		switch {
		case touched >= 0:
			extend(&e.result.Faults[touched], d)
		case fresh == nil:
			fresh = &facts.ReadFault{
				Offset: d.Offset, Length: d.Length, Damage: []facts.Damage{d}, Tries: 1, Failures: 1,
			}
		default:
			extend(fresh, d)
		}
	}
	if fresh != nil {
		_, _ = e.addFault(*fresh) // It records that there are too many.
	}
}

func extend(fault *facts.ReadFault, d facts.Damage) {
	fault.Offset, fault.Length = span(fault.Offset, fault.End(), d)
	for i, known := range fault.Damage {
		if known.Kind == d.Kind && known.Shift == d.Shift && d.Offset <= known.End() && d.End() >= known.Offset {
			if d.Offset == known.End() {
				fault.Damage[i].Bits += d.Bits
			}
			fault.Damage[i].Offset, fault.Damage[i].Length = span(known.Offset, known.End(), d)
			return
		}
		if d.Offset >= known.Offset && d.End() <= known.End() {
			return // A smaller read saw a part of it.
		}
	}
	if len(fault.Damage) < maxDamage {
		fault.Damage = append(fault.Damage, d)
	}
}

func span(start, end int64, d facts.Damage) (offset, length int64) {
	offset = min(start, d.Offset)
	return offset, max(end, d.End()) - offset
}
