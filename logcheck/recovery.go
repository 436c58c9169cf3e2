package logcheck

import (
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// weighRecovery lowers a condition that has ended, and one of a device that was never in use.
func (j judge) weighRecovery(w *weight, s *signature.Signature, e *facts.Event) {
	recovery, ended, othersAreUp := j.recoveryOf(s, e)
	if recovery == nil && s.Routine && othersAreUp {
		w.dismiss("; it was never up and others are, so it is probably a spare")
	}
	if !ended {
		return
	}
	w.suspicion, w.note = true, "; it recovered"
	w.evidence = recovery.Samples[max(len(recovery.Samples)-1, 0):]
	harmed, lasting := j.harmDuring(s, e, recovery)
	switch {
	case s.Routine && harmed:
		w.suspicion, w.confidence, w.note = !lasting, diagnosis.Possible, " when the trouble began; it has come back"
	case s.Routine && flaps(e):
		w.note = " again and again; it recovered each time"
	case s.Routine || j.Host.Run != nil:
		w.dismiss(w.note)
	}
}

// recoveryOf returns the recovery of the event's device or server, and whether it came last.
func (j judge) recoveryOf(s *signature.Signature, e *facts.Event) (recovery *facts.Event, ended, othersAreUp bool) {
	for i := range j.Host.Log.Events {
		switch other := &j.Host.Log.Events[i]; {
		case j.catalogue.ByID(other.Signature) != j.catalogue.ByID(s.RecoveredBy):
		case !agree(e.Fields, other.Fields, "device") || !agree(e.Fields, other.Fields, "server"):
			othersAreUp = true
		case !ended:
			recovery, ended = other, endsLater(other, e)
		}
	}
	return recovery, ended, othersAreUp
}

// harmDuring reports whether something that the event explains was logged between its last line and
// just after its recovery, and whether that has not ended.
func (j judge) harmDuring(s *signature.Signature, e, recovery *facts.Event) (harmed, lasting bool) {
	if duringBoot(e) {
		return false, false
	}
	for i := range j.Host.Log.Events {
		other := &j.Host.Log.Events[i]
		effect := j.catalogue.ByID(other.Signature)
		if effect == nil || effect.Severity == diagnosis.Info || !s.Explains(effect) {
			continue
		}
		sinceStart, timed := other.Last.Sub(e.Last)
		sinceEnd, _ := other.Last.Sub(recovery.Last)
		if timed && sinceStart >= 0 && sinceEnd < time.Minute {
			_, ended, _ := j.recoveryOf(effect, other)
			harmed, lasting = true, lasting || !ended
		}
	}
	return harmed, lasting
}

// flaps tells a condition that keeps returning from one that comes once at each boot.
func flaps(e *facts.Event) bool {
	const inARow, inAll = 3, 10
	return !duringBoot(e) && (e.Rapid >= inARow-1 || e.Count >= inAll || e.Count >= inARow && e.Last.IsZero())
}

// duringBoot reports whether the event was over while the network was still being set up, when
// each change of a link's MTU or bond takes it down.
func duringBoot(e *facts.Event) bool {
	const seconds = 90
	return e.Last.Uptime != nil && *e.Last.Uptime < seconds
}

// endsLater compares by time, and by line where the times are equal or unknown.
func endsLater(a, b *facts.Event) bool {
	if gap, _ := a.Last.Sub(b.Last); gap != 0 {
		return gap > 0
	}
	if len(a.Samples) == 0 || len(b.Samples) == 0 {
		return false
	}
	return precedes(b.Samples[len(b.Samples)-1], a.Samples[len(a.Samples)-1])
}
