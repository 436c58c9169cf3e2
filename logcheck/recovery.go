package logcheck

import (
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

const recovered = "; it recovered"

// weighEnding lowers a condition that a recovery or a reboot has ended, and one of a device that was never in use.
func (j judge) weighEnding(w *weight, s *signature.Signature, e *facts.Event) {
	recovery, othersAreUp := j.recoveryOf(s, e)
	if recovery == nil && s.RecoveredBy == "" && s.Condition.Symptom {
		recovery = j.endOfOutageAround(e)
	}
	nextBoot := j.Host.Log.Boot(e.Last.Boot + 1)
	switch {
	case recovery != nil:
		j.weighRecovery(w, s, e, recovery)
	case s.Routine && othersAreUp && !j.harmedAtOnce(s, e):
		w.dismiss("; it was never up and others are, so it is probably a spare")
	case nextBoot != nil:
		j.weighReboot(w, s, e, nextBoot)
	}
}

func (j judge) weighRecovery(w *weight, s *signature.Signature, e, recovery *facts.Event) {
	w.ending = &diagnosis.Ending{At: recoveredAt(recovery, e), Kind: diagnosis.EntryRecovery, Text: j.titleOf(recovery)}
	w.suspicion, w.note = true, recovered
	w.evidence = recovery.Samples[max(len(recovery.Samples)-1, 0):]
	if !s.Routine {
		if j.Host.Run != nil {
			w.dismiss(recovered)
		}
		return
	}
	harmed, lasting := j.harmDuring(s, e, w.ending.At)
	switch {
	case harmed:
		w.suspicion, w.confidence, w.note = !lasting, diagnosis.Possible, " when the trouble began"+recovered
	case j.flaps(e):
		w.severity, w.note = diagnosis.Warning, " again and again; it recovered each time"
	default:
		j.dismissUnlessHarmful(w, e)
	}
}

func (j judge) weighReboot(w *weight, s *signature.Signature, e *facts.Event, boot *facts.Boot) {
	w.ending = &diagnosis.Ending{At: boot.Start, Kind: diagnosis.EntryReboot, Text: "The host started again"}
	w.suspicion, w.note = true, w.note+"; the host was restarted afterwards"
	w.evidence = append(w.evidence, boot.Source)
	if s.Routine {
		// Every shutdown takes the links down.
		harmed, _ := j.harmDuring(s, e, boot.Start)
		if !harmed {
			j.dismissUnlessHarmful(w, e)
		}
	} else if w.severity == diagnosis.Warning && !j.cameAgain(e) {
		w.ifHarmful = true
	}
}

// dismissUnlessHarmful serves what did no harm on this host. It may still have done some on its clients.
func (j judge) dismissUnlessHarmful(w *weight, e *facts.Event) {
	if j.MayServePeers() && !e.Last.Wall.IsZero() && !j.duringBoot(e) {
		w.severity, w.ifHarmful = diagnosis.Warning, true
	} else {
		w.dismiss(w.note)
	}
}

// cameAgain reports whether the message is in the host's last boot too.
func (j judge) cameAgain(e *facts.Event) bool {
	for i := range j.Host.Log.Events {
		if other := &j.Host.Log.Events[i]; other.Last.Boot == 0 && sameMessage(other, e) {
			return true
		}
	}
	return false
}

func sameMessage(a, b *facts.Event) bool {
	return a.Signature == b.Signature && a.Fields["device"] == b.Fields["device"] &&
		a.Fields["server"] == b.Fields["server"]
}

// recoveryOf returns the first recovery of the event's device or server that came after it, in its boot. Where
// that device never recovered, othersAreUp says whether another did.
func (j judge) recoveryOf(s *signature.Signature, e *facts.Event) (recovery *facts.Event, othersAreUp bool) {
	if s.RecoveredBy == "" {
		return nil, false
	}
	wanted, wasUp := j.catalogue.ByID(s.RecoveredBy), false
	for i := range j.Host.Log.Events {
		switch other := &j.Host.Log.Events[i]; {
		case other.Last.Boot != e.Last.Boot, j.catalogue.ByID(other.Signature) != wanted:
		case !agree(e.Fields, other.Fields, "device") || !agree(e.Fields, other.Fields, "server"):
			othersAreUp = true
		default:
			wasUp = true
			if j.endsLater(other, e) && (recovery == nil || j.endsLater(recovery, other)) {
				recovery = other
			}
		}
	}
	return recovery, othersAreUp && !wasUp
}

// recoveredAt picks, of an episode of recoveries, the line that ended the event.
func recoveredAt(recovery, e *facts.Event) facts.Moment {
	after, _ := recovery.First.Sub(e.Last)
	if after >= 0 {
		return recovery.First
	}
	return recovery.Last
}

// endOfOutageAround serves a symptom that has no recovery line, such as a hung task. It returns the recovery
// of another symptom during which it came.
func (j judge) endOfOutageAround(e *facts.Event) *facts.Event {
	for i := range j.Host.Log.Events {
		outage := &j.Host.Log.Events[i]
		sinceStart, timed := e.Last.Sub(outage.First)
		if !timed || sinceStart < -diagnosis.CallTimeout || outage.Last.Boot != e.Last.Boot {
			continue
		}
		s := j.catalogue.ByID(outage.Signature)
		if s == nil || !s.Condition.Symptom || s.Routine {
			continue
		}
		recovery, _ := j.recoveryOf(s, outage)
		if recovery != nil && j.endsLater(recovery, e) {
			return recovery
		}
	}
	return nil
}

// harmDuring reports whether something that the event explains was logged between its last line and
// just after its end, and whether that has not ended.
func (j judge) harmDuring(s *signature.Signature, e *facts.Event, end facts.Moment) (harmed, lasting bool) {
	if j.duringBoot(e) {
		return false, false
	}
	for i := range j.Host.Log.Events {
		other := &j.Host.Log.Events[i]
		sinceStart, timed := other.Last.Sub(e.Last)
		sinceEnd, _ := other.First.Sub(end)
		if !timed || sinceStart < 0 || sinceEnd >= time.Minute || other.Last.Boot != e.Last.Boot {
			continue
		}
		effect := j.catalogue.ByID(other.Signature)
		if effect != nil && effect.Severity != diagnosis.Info && s.Explains(effect) {
			recovery, _ := j.recoveryOf(effect, other)
			isOver := recovery != nil || other.Last.Boot < 0 || j.endOfOutageAround(other) != nil
			harmed, lasting = true, lasting || !isOver
		}
	}
	return harmed, lasting
}

// harmedAtOnce tells the loss of a link that was in use from that of a spare.
func (j judge) harmedAtOnce(s *signature.Signature, e *facts.Event) bool {
	end := e.Last
	if end.Uptime != nil {
		uptime := *end.Uptime + diagnosis.CallTimeout.Seconds()
		end.Uptime = &uptime
	}
	if !end.Wall.IsZero() {
		end.Wall = end.Wall.Add(diagnosis.CallTimeout)
	}
	harmed, _ := j.harmDuring(s, e, end)
	return harmed
}

// flaps tells a condition that keeps returning from one that comes once at each boot.
func (j judge) flaps(e *facts.Event) bool {
	const inARow, inAll = 3, 10
	if j.duringBoot(e) {
		return false
	}
	count := 0
	for i := range j.Host.Log.Events {
		if other := &j.Host.Log.Events[i]; other.Last.Boot == e.Last.Boot && sameMessage(other, e) {
			count += other.Count
		}
	}
	return e.Rapid >= inARow-1 || count >= inAll || e.Count >= inARow && e.Last.IsZero()
}

// duringBoot reports whether the event was over while the network was still being set up, when
// each change of a link's MTU or bond takes it down.
func (j judge) duringBoot(e *facts.Event) bool {
	const setUp = 90
	seconds, known := j.Host.Log.SinceBoot(e.Last)
	return known && seconds < setUp
}

// endsLater compares by time, and by line where the times are equal or unknown.
func (j judge) endsLater(a, b *facts.Event) bool {
	gap, _ := a.Last.Sub(b.Last)
	switch {
	case gap != 0:
		return gap > 0
	case len(a.Samples) == 0 || len(b.Samples) == 0:
		return false
	case j.Host.Log.NewestFirst && !a.Last.IsZero():
		return precedes(a.Samples[0], b.Samples[0])
	}
	return precedes(b.Samples[len(b.Samples)-1], a.Samples[len(a.Samples)-1])
}

func (j judge) titleOf(e *facts.Event) string {
	fields := diagnosis.Names{}
	for name, value := range e.Fields {
		fields[name] = value
	}
	return fields.Fill(j.catalogue.ByID(e.Signature).Title)
}

// lasted words how long a finding that recovered held, or is empty.
func lasted(f *diagnosis.Sighting) string {
	if f.Ending == nil {
		return ""
	}
	d, _ := f.Ending.At.Sub(f.First)
	if d < time.Second {
		return ""
	}
	return " after " + units.Duration(d.Round(time.Second))
}

// atOneTime reports whether two sightings can be of one incident.
func atOneTime(a, b sighting) bool {
	endsBefore := func(a, b sighting) bool {
		if a.ending != nil && a.ending.Kind == diagnosis.EntryRecovery {
			after, _ := b.First.Sub(a.ending.At)
			return after > diagnosis.CallTimeout
		}
		after, _ := b.First.Sub(a.Last)
		return after > diagnosis.QuietSpell
	}
	return a.Last.Boot == b.Last.Boot && !endsBefore(a, b) && !endsBefore(b, a)
}
