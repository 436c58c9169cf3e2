package diagnosis

import (
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// describeIncidents returns an incident for each root whose time is known, the earliest first.
func describeIncidents(roots []*Finding, verdict *Finding) []Incident {
	roots = slices.DeleteFunc(slices.Clone(roots), func(f *Finding) bool {
		return f.Severity == Info || f.span.start.IsZero()
	})
	if len(roots) == 0 {
		return nil
	}
	slices.SortFunc(roots, byNames)
	slices.SortStableFunc(roots, func(a, b *Finding) int { return compareMoments(a.span.start, b.span.start) })
	recurs := recurrences(roots)
	incidents := make([]Incident, len(roots))
	for i, root := range roots {
		members := slices.DeleteFunc(root.members(), func(f *Finding) bool { return f.Severity == Info })
		incidents[i] = Incident{
			Code: root.Code, Title: root.Title, Severity: root.Severity, Host: root.Host,
			Start: root.span.start, End: endOf(root), Over: root.span.over, Verdict: root == verdict,
			Hosts: hostsOf(members), Recurs: recurs[root], Timeline: timelineOf(members),
		}
	}
	return incidents
}

// endOf prefers an ending that no clock relates to the start, such as a reboot that only dmesg shows, to the
// last line before it, which would pass for the time of the end.
func endOf(root *Finding) facts.Moment {
	if e := root.ending; root.span.over && e != nil && !e.At.IsZero() {
		if _, related := e.At.Sub(root.span.start); !related && e.At.Wall.IsZero() {
			return e.At
		}
	}
	return root.span.end
}

// hostsOf puts the first finding's host first.
func hostsOf(findings []*Finding) []string {
	first := findings[0].Host
	var others []string
	for _, f := range findings {
		if f.Host != first {
			others = append(others, f.Host)
		}
	}
	slices.Sort(others)
	return slices.DeleteFunc(append([]string{first}, slices.Compact(others)...), func(name string) bool {
		return name == ""
	})
}

// timelineOf expects the root first.
func timelineOf(members []*Finding) []TimelineEntry {
	entries := []TimelineEntry{}
	for _, f := range members {
		kind := EntryEffect
		if f.Code == members[0].Code {
			kind = EntryCause
		}
		if !f.First.IsZero() {
			entries = append(entries, TimelineEntry{At: f.First, Host: f.Host, Kind: kind, Code: f.Code, Text: f.onset})
		}
		if e := f.ending; e != nil && !e.At.IsZero() {
			entries = append(entries, TimelineEntry{At: e.At, Host: f.Host, Kind: e.Kind, Code: f.Code, Text: e.Text})
		}
	}
	isUndatedReboot := func(e TimelineEntry) bool { return e.Kind == EntryReboot && e.At.Wall.IsZero() }
	slices.SortStableFunc(entries, func(a, b TimelineEntry) int {
		return cmp.Or(FalseFirst(isUndatedReboot(a), isUndatedReboot(b)), compareMoments(a.At, b.At))
	})
	return shorten(entries)
}

// shorten names only the first few hosts that show one thing, and keeps the start and the end of a long story.
func shorten(entries []TimelineEntry) []TimelineEntry {
	const fewHosts, head, tail = 3, 12, 4
	type thing struct {
		kind       EntryKind
		what, host string
	}
	seen, hosts, lastKept := map[thing]bool{}, map[thing]int{}, map[thing]int{}
	kept := make([]TimelineEntry, 0, min(len(entries), head))
	for _, e := range entries {
		anywhere := thing{kind: e.Kind, what: e.Code}
		if e.Kind == EntryRecovery || e.Kind == EntryReboot {
			anywhere.what = e.Text
		}
		here := thing{e.Kind, anywhere.what, e.Host}
		switch {
		case seen[here]:
		case hosts[anywhere] < fewHosts:
			hosts[anywhere]++
			lastKept[anywhere] = len(kept)
			kept = append(kept, e)
		default:
			kept[lastKept[anywhere]].MoreHosts++
		}
		seen[here] = true
	}
	if len(kept) > head+tail {
		kept = slices.Delete(kept, head, len(kept)-tail)
	}
	return kept
}

// onCalendar dates a line of a live run's log by the run's two clocks.
func onCalendar(host *facts.Host, m facts.Moment) facts.Moment {
	if host.Run == nil {
		return m
	}
	return m.OnCalendar(host.Run.Started)
}

func (f *Finding) setTimes(s *Sighting) {
	f.First, f.Last = onCalendar(f.host, s.First), onCalendar(f.host, s.Last)
	f.onset, f.lasts = cmp.Or(s.Onset, f.Title), s.Lasts
	if s.Ending != nil {
		f.ending = &Ending{onCalendar(f.host, s.Ending.At), s.Ending.Kind, s.Ending.Text}
	}
}
