package route

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// symptom is what some counters of a link show.
type symptom struct {
	condition *diagnosis.Condition
	what      string
	names     []string
}

var (
	damage = symptom{condition.HopErrors, "errors", []string{
		"symbol_error", "port_rcv_errors", "local_link_integrity_errors", "link_error_recovery", "link_downed",
	}}
	damageUpstream = symptom{condition.HopErrorsUpstream, "packets that an earlier link damaged", []string{
		"port_rcv_remote_physical_errors",
	}}
	drops = symptom{condition.HopDrops, "discarded packets", []string{
		"port_xmit_discards", "excessive_buffer_overrun_errors", "port_xmit_constraint_errors", "port_rcv_constraint_errors",
	}}
	waits = symptom{condition.HopCongested, "waits for congestion", []string{"port_xmit_wait"}}
	// A switch counts a relay error for ordinary multicast, and drops management packets whenever it is busy.
	routineDrops = symptom{condition.PortRoutine, "drops that sound switches have too", []string{
		"port_rcv_switch_relay_errors", "VL15_dropped",
	}}
)

// reading is the counters of one link that show something.
type reading struct {
	// text is as in "symbol_error +10 at leaf3 port 17", and at is the first port in it.
	text     string
	at       end
	values   facts.Counters
	evidence []facts.Source
}

// read picks counters from both ends. pick returns 0 to leave one out.
func (s symptom) read(
	l *link, sign string, pick func(port *facts.HopPort, name string) uint64,
) (r reading, found bool) {
	r.values = facts.Counters{}
	var parts []string
	for _, e := range l.ends {
		var shown []string
		for _, name := range s.names {
			if value := pick(e.port, name); value > 0 {
				r.values[name] += value
				shown = append(shown, name+" "+sign+units.Count(value))
			}
		}
		if shown == nil {
			continue
		}
		source := e.port.CounterSource
		if sign == "" && source.Line == 0 {
			source.Text = strings.Join(shown, ", ")
		}
		r.at, r.evidence = cmp.Or(r.at, e), append(r.evidence, source)
		parts = append(parts, fmt.Sprintf("%s at %v", strings.Join(shown, ", "), e))
	}
	r.text = strings.Join(parts, "; ")
	return r, parts != nil
}

func (s symptom) rising(l *link) (reading, bool) {
	return s.read(l, "+", func(port *facts.HopPort, name string) uint64 { return port.CounterChanges[name] })
}

// damaged reports whether a link counts more errors now than a sound one may.
func damaged(l *link) (reading, bool) {
	r, found := damage.rising(l)
	return r, found && !counters.Stray(r.values)
}

func (j *judge) counters(l *link) {
	for _, s := range []symptom{damage, damageUpstream, drops, waits, routineDrops} {
		if r, found := s.rising(l); found {
			j.risen(l, s, r)
		} else if s.condition.Severity != diagnosis.Info {
			j.totals(l, s)
		}
	}
	for _, e := range l.ends {
		if e.port.Cleared {
			l.blame(diagnosis.Info, "its counters were reset meanwhile")
			j.report(l, e, diagnosis.Sighting{
				Condition: condition.PortRoutine,
				Title:     fmt.Sprintf("Something else reset the counters of %v during the run, so errors before that were missed", e),
			})
		}
	}
}

func (j *judge) risen(l *link, s symptom, r reading) {
	sighting := diagnosis.Sighting{
		Condition: s.condition, Severity: s.condition.Severity, Evidence: r.evidence,
		Title: fmt.Sprintf("%v is counting %s: %s", l, s.what, r.text),
	}
	explained := s.condition == damageUpstream.condition && slices.ContainsFunc(j.links, func(other *link) bool {
		_, found := damaged(other)
		return found
	})
	if explained || counters.Stray(r.values) {
		sighting.Severity = diagnosis.Info
	}
	l.blame(sighting.Severity, counters.DescribeChanges(r.values))
	j.report(l, r.at, sighting)
}

// totals judges counters that were not seen to move. On a live fabric they are history, unless they cannot move.
func (j *judge) totals(l *link, s symptom) {
	full, isFull := s.read(l, "", func(port *facts.HopPort, name string) uint64 {
		if !counters.Saturated(name, port.Counters[name]) {
			return 0
		}
		return port.Counters[name]
	})
	if isFull && j.live() {
		l.blame(diagnosis.Warning, diagnosis.List(slices.Sorted(maps.Keys(full.values)))+" can count no higher")
		j.report(l, full.at, diagnosis.Sighting{
			Condition: condition.HopSaturated, Evidence: full.evidence, Suspicion: true,
			Title: fmt.Sprintf("%v may be counting %s, but its counters are full: %s", l, s.what, full.text),
		})
		return
	}
	many, found := s.read(l, "", func(port *facts.HopPort, name string) uint64 {
		return counters.Notable(port.Counters)[name]
	})
	if !found {
		return
	}
	sighting := diagnosis.Sighting{
		Condition: s.condition, Severity: diagnosis.Warning, Confidence: diagnosis.Possible, Suspicion: true,
		Title:    fmt.Sprintf("%v has counted %s since its counters were reset: %s", l, s.what, many.text),
		Evidence: many.evidence,
	}
	if j.live() {
		sighting.Severity = diagnosis.Info
	}
	l.blame(sighting.Severity, "has counted "+s.what)
	j.report(l, many.at, sighting)
}
