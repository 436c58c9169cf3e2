package diagnosis

import (
	"cmp"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	// clockSlack allows for a cause that is logged after its effects: firmware health is polled every
	// few seconds, and two hosts' clocks differ.
	clockSlack = time.Minute
	// CallTimeout is how long after a fault an NFS client may first complain: a call times out after up
	// to three minutes.
	CallTimeout = 4 * time.Minute
	// QuietSpell parts two incidents, where nothing shows that the first one ended.
	QuietSpell = time.Hour
	// idleSpell is how long a mount may lie unused before it meets a fault that has lasted.
	idleSpell = 24 * time.Hour
)

// Ending is what ended a condition.
type Ending struct {
	At facts.Moment
	// Kind is EntryRecovery or EntryReboot, and Text says what was seen.
	Kind EntryKind
	Text string
}

// between returns the time from a moment of one finding to a moment of another. Each host has its own uptime.
func between(a *Finding, from facts.Moment, b *Finding, to facts.Moment) (time.Duration, bool) {
	if a.host != b.host {
		from.Uptime = nil
	}
	return to.Sub(from)
}

// until is the last moment at which the finding is known to have held.
func (f *Finding) until() facts.Moment {
	if f.ending != nil && !f.ending.At.IsZero() {
		return f.ending.At
	}
	return f.Last
}

// inTime reports whether the cause came shortly before the effect, or is a state that lasted until then.
func inTime(cause, effect *Finding) bool {
	if cause.host == effect.host && cause.Last.Boot != effect.Last.Boot {
		return false
	}
	late, known := between(effect, effect.Last, cause, cause.First)
	if known && late > clockSlack {
		return false
	}
	// A reboot may come long after a fault, and so does not show that the fault lasted.
	if cause.ending != nil {
		after, _ := between(cause, cause.until(), effect, effect.First)
		if after > CallTimeout || cause.ending.Kind == EntryRecovery {
			return after <= CallTimeout
		}
	}
	after, _ := between(cause, cause.Last, effect, effect.First)
	switch {
	case after <= QuietSpell:
		return true
	case cause.role == "" && cause.Host != effect.Host && cause.Host != "": // Nothing but the time ties them together.
		return false
	case effect.Symptom: // It shows that things worked until then.
		return cause.lasts && after <= idleSpell
	}
	return cause.lasts || !cause.Symptom && cause.Layer != Traffic
}

// heldDuring reports whether a cause that has ended is known to have held when the effect began.
func heldDuring(cause, effect *Finding) bool {
	if cause.ending == nil {
		return false
	}
	after, known := between(cause, cause.until(), effect, effect.First)
	return known && after <= CallTimeout
}

// atOneTime is true also where the times are not known.
func atOneTime(a, b *Finding) bool {
	endsBefore := func(a, b *Finding) bool {
		after, _ := between(a, a.until(), b, b.First)
		return after > QuietSpell
	}
	return (a.host != b.host || a.Last.Boot == b.Last.Boot) && !endsBefore(a, b) && !endsBefore(b, a)
}

// compareMoments orders calendar times, and before them the times since boot.
func compareMoments(a, b facts.Moment) int {
	apart, _ := a.Sub(b)
	if !a.Wall.IsZero() && !b.Wall.IsZero() {
		return cmp.Compare(apart, 0)
	}
	return cmp.Or(FalseFirst(!a.Wall.IsZero(), !b.Wall.IsZero()), cmp.Compare(a.Boot, b.Boot), cmp.Compare(apart, 0))
}

// dateByRuns makes two runs of one host two moments. What an earlier one found is history where a later
// one has looked at the same, and over if that one did not find it.
func dateByRuns(findings []*Finding, hosts []*facts.Host) {
	runs := map[string][]*facts.Host{}
	for _, host := range hosts {
		if host.Run != nil && host.Name != "" {
			runs[host.Name] = append(runs[host.Name], host)
		}
	}
	type sighting struct {
		host *facts.Host
		code string
	}
	found := map[sighting]bool{}
	for _, f := range findings {
		if len(runs[f.Host]) > 1 && f.Severity != Info && !f.Suspicion {
			found[sighting{f.host, f.Code}] = true
		}
	}
	for _, ofHost := range runs {
		slices.SortStableFunc(ofHost, func(a, b *facts.Host) int {
			return a.Run.Started.Wall.Compare(b.Run.Started.Wall)
		})
	}
	for _, f := range findings {
		if f.host.Run == nil || len(runs[f.Host]) < 2 || f.Severity == Info {
			continue
		}
		started := facts.Moment{Wall: f.host.Run.Started.Wall}
		if f.First.IsZero() {
			f.First, f.Last = started, started
		}
		for _, later := range runs[f.Host] {
			if !later.Run.Started.Wall.After(started.Wall) || !looksAtTheSame(later, f) {
				continue
			}
			f.past = true
			if !found[sighting{later, f.Code}] && f.ending == nil {
				f.ending = &Ending{
					facts.Moment{Wall: later.Run.Started.Wall}, EntryRecovery, "A later run no longer finds it",
				}
				f.Severity, f.Suspicion = Warning, true
				f.Title += "; a later run no longer finds it"
			}
		}
	}
}

// looksAtTheSame reports whether a run would have seen the finding of another, had it still held.
func looksAtTheSame(host *facts.Host, f *Finding) bool {
	run, other := host.Run, f.host.Run
	if run.Interrupted || run.Stalled != "" || run.Passive && !other.Passive || other.Root && !run.Root ||
		run.Scope != "" && run.Scope != other.Scope || len(host.Traffic) != len(f.host.Traffic) {
		return false
	}
	return !slices.ContainsFunc(f.Targets, func(name string) bool {
		return !slices.ContainsFunc(host.Targets, func(t facts.Target) bool { return t.Name == name })
	})
}
