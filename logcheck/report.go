package logcheck

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// judge looks at the events of one host.
type judge struct {
	*diagnosis.Pass
	catalogue *signature.Catalogue
}

// sighting is an event, and the signature that speaks about it: its own, or one derived from it.
type sighting struct {
	*facts.Event
	signature *signature.Signature
	weight
}

func (j judge) report(r *signature.Record) {
	var groups [][]sighting
	for _, s := range j.sightings(r) {
		i := slices.IndexFunc(groups, func(group []sighting) bool { return belongsTo(group, s) })
		if i >= 0 {
			groups[i] = append(groups[i], s)
		} else {
			groups = append(groups, []sighting{s})
		}
	}
	for _, group := range groups {
		f := j.finding(group)
		if j.Host.Run != nil && group[0].signature.Severity == diagnosis.Info {
			j.Clear("%s", f.Title)
		} else {
			j.Report(f)
		}
	}
}

// sightings returns the record's, the most telling first.
func (j judge) sightings(r *signature.Record) []sighting {
	var all []sighting
	for i := range j.Host.Log.Events {
		e := &j.Host.Log.Events[i]
		own := j.catalogue.ByID(e.Signature)
		for _, s := range r.Messages {
			if own == nil || s != own && !j.derives(s, own, e) || s == own && j.superseded(own, e) {
				continue
			}
			if j.Host.Run == nil || !s.OfflineOnly && !own.OfflineOnly {
				all = append(all, sighting{e, s, j.weigh(s, e)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b sighting) int {
		apart, _ := a.First.Sub(b.First)
		return cmp.Or(cmp.Compare(b.rank(), a.rank()), cmp.Compare(b.signature.Priority, a.signature.Priority),
			cmp.Compare(apart, 0))
	})
	return all
}

func (j judge) derives(s, own *signature.Signature, e *facts.Event) bool {
	if !slices.ContainsFunc(s.From, own.Is) || e.Rapid < s.Rapid || !s.Accepts(e.Fields, signature.Context{}) {
		return false
	}
	if s.AlongWith != nil && !j.cameAlongWith(e, s.AlongWith) {
		return false
	}
	if s.Kernels == nil {
		return true
	}
	included, _ := s.Kernels.Include(j.system().Kernel)
	return included && (s.Role == "" || j.Host.Role == "" || s.Role == j.Host.Role)
}

// cameAlongWith reports whether one of the messages came at about the time of the event's first or
// last line, as far as the times are known, and is not over unless they are.
func (j judge) cameAlongWith(e *facts.Event, references []string) bool {
	near := func(a, b facts.Moment) bool {
		gap, _ := a.Sub(b)
		return gap.Abs() < diagnosis.CallTimeout
	}
	for i := range j.Host.Log.Events {
		other := &j.Host.Log.Events[i]
		s := j.catalogue.ByID(other.Signature)
		isNear := other.Last.Boot == e.Last.Boot && (near(e.First, other.First) || near(e.Last, other.Last))
		if s == nil || !isNear || !slices.ContainsFunc(references, s.Is) {
			continue
		}
		w := j.weigh(s, other)
		_, timed := e.Last.Sub(other.Last)
		if w.severity != diagnosis.Info && (!w.suspicion || timed && w.ending != nil) {
			return true
		}
	}
	return false
}

// superseded reports whether a message that is harmless by itself has turned out to mean more.
func (j judge) superseded(own *signature.Signature, e *facts.Event) bool {
	return own.Severity == diagnosis.Info &&
		slices.ContainsFunc(j.catalogue.Signatures, func(s *signature.Signature) bool { return j.derives(s, own, e) })
}

// sameMachine returns the host, and the one that may be the same: lines without a name are often
// from the only machine that a paste names.
func (j judge) sameMachine() []*facts.Host {
	if len(j.Peers) == 1 && (j.Host.Name == "" || j.Peers[0].Name == "") {
		return []*facts.Host{j.Host, j.Peers[0]}
	}
	return []*facts.Host{j.Host}
}

func (j judge) system() facts.System {
	for _, h := range j.sameMachine() {
		if h.System.Kernel != "" {
			return h.System
		}
	}
	return facts.System{}
}

// belongsTo keeps the episodes of a fault apart, and lets one note stand for all the times of a harmless message.
func belongsTo(group []sighting, s sighting) bool {
	return sameFinding(group[0], s) && (s.severity == diagnosis.Info ||
		slices.ContainsFunc(group, func(member sighting) bool { return atOneTime(member, s) }))
}

// sameFinding reports whether s adds evidence to the finding of lead, which is at least as telling.
func sameFinding(lead, s sighting) bool {
	if lead.severity == diagnosis.Info {
		return lead.note == s.note
	}
	if lead.signature.Kernels != nil && lead.signature != s.signature {
		return false
	}
	// A PCI address and a name may stand for one device.
	namedOtherwise := (busOf(lead.Fields["device"]) == "") != (busOf(s.Fields["device"]) == "")
	return s.severity != diagnosis.Info && agree(lead.Fields, s.Fields, "server") &&
		(agree(lead.Fields, s.Fields, "device") || namedOtherwise)
}

// agree takes a missing field for any.
func agree(a, b map[string]string, field string) bool {
	return a[field] == b[field] || a[field] == "" || b[field] == ""
}

func (j judge) finding(group []sighting) diagnosis.Sighting {
	lead := group[0]
	s, fields := lead.signature, diagnosis.Names{"kernel": j.system().Kernel}
	for name, value := range lead.Fields {
		fields[name] = value
	}
	f := diagnosis.Sighting{
		Condition: s.Condition, Title: fields.Fill(s.Title) + lead.note, Detail: fields.Fill(s.Detail), Names: fields,
		Severity: lead.severity, Confidence: lead.confidence, Side: s.Side,
		Suspicion: lead.suspicion, Targets: lead.targets,
		Onset: fields.Fill(s.Title), Ending: lead.ending, IfHarmful: lead.ifHarmful,
	}
	if !s.HasOwnAdvice() {
		f.Names = j.namesOf(s, lead.Fields)
	}
	j.addTraceDetails(&f, s, lead.Fields)
	const enoughEvidence = 10
	counts := map[*signature.Signature]int{}
	for _, member := range group {
		f.Evidence = append(f.Evidence, member.Samples...)
		f.Lingers = f.Lingers || member.lingers
		isRepeat := member.Signature == lead.Signature && maps.Equal(member.Fields, lead.Fields)
		if lead.severity == diagnosis.Info && !isRepeat {
			continue // Routine lines share a note, but its title and count are those of one.
		}
		f.Lasts = f.Lasts || member.signature.RecoveredBy != ""
		if f.Ending != nil && member.ending != nil {
			if late, _ := member.ending.At.Sub(f.Ending.At); late > 0 {
				f.Ending = member.ending
			}
		}
		// One failure prints several messages, so different ones do not add up.
		counts[member.signature] += member.Count
		f.Count = max(f.Count, counts[member.signature])
		first := member.First
		if member.Merged { // It stands for many times, and did not last from the first to the last.
			first = member.Last
		}
		if early, _ := first.Sub(f.First); f.First.IsZero() || early < 0 {
			f.First = first
		}
		if late, _ := member.Last.Sub(f.Last); f.Last.IsZero() || late > 0 {
			f.Last = member.Last
		}
	}
	if lead.severity != diagnosis.Info && strings.HasSuffix(lead.note, recovered) {
		f.Title += lasted(&f)
	}
	f.Evidence = append(f.Evidence[:min(len(f.Evidence), enoughEvidence)], lead.evidence...)
	return f
}
