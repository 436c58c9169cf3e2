package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// Tell adds to a report what the watches among its facts saw over time. It leaves the verdict alone.
// The samples of the other incidents are judged afresh, each by itself.
func Tell(r *diagnosis.Report, judge func(*facts.Host) *diagnosis.Report) {
	watched := slices.DeleteFunc(slices.Clone(r.Facts), func(host *facts.Host) bool { return host.Watch == nil })
	if len(watched) == 0 {
		return
	}
	if len(r.Facts) == 1 {
		r.Notice = describeWatch(r, watched[0].Watch)
	}
	for _, host := range watched {
		// One sample cannot tell when a trouble began or ended. The watch's record can.
		r.Incidents = slices.DeleteFunc(r.Incidents, func(in diagnosis.Incident) bool {
			return len(r.Facts) == 1 || slices.Contains(in.Hosts, host.Name) && covers(host.Watch, in.End)
		})
	}
	for _, host := range watched {
		w := host.Watch
		var lastStart time.Time
		if len(w.Incidents) > 0 {
			lastStart = w.Incidents[len(w.Incidents)-1].Start
		}
		r.Measurements = append(r.Measurements, totals(host.Name, w.IncidentCount, lastStart)...)
		if len(w.Changes) > 0 {
			r.Tables = append(r.Tables, changesTable(host))
		}
		for _, in := range slices.Backward(w.Incidents) {
			addIncident(r, host, in, judge)
		}
	}
	slices.SortStableFunc(r.Incidents, func(a, b diagnosis.Incident) int {
		after, _ := a.Start.Sub(b.Start)
		return cmp.Compare(after, 0)
	})
	// Of several watches that saw the verdict's fault, the last has it.
	taken := false
	for i, in := range slices.Backward(r.Incidents) {
		r.Incidents[i].Verdict = in.Verdict && !taken
		taken = taken || in.Verdict
	}
}

// covers allows for the time that a sample takes. It holds for a moment that the calendar cannot place.
func covers(w *facts.Watch, m facts.Moment) bool {
	sinceStart, known := m.Sub(facts.Moment{Wall: w.Started})
	return !known || sinceStart > -settle && sinceStart < w.Ended.Sub(w.Started)+settle
}

func describeWatch(r *diagnosis.Report, w *facts.Watch) string {
	text := fmt.Sprintf("Watched for %s; incidents: %s.",
		units.Duration(w.Ended.Sub(w.Started)), units.Count(w.IncidentCount))
	if w.IncidentCount > len(w.Incidents) {
		text += fmt.Sprintf(" The last %d are kept.", len(w.Incidents))
	}
	if r.Verdict.Status != diagnosis.StatusOK {
		text += fmt.Sprintf(" This is the worst moment, %s. The last sample's verdict: %s.",
			r.Time.Format(time.DateTime), w.LastStatus)
	}
	return text
}

func totals(host string, incidents int, lastStart time.Time) []diagnosis.Measurement {
	all := []diagnosis.Measurement{{Name: "watch_incidents_total", Value: float64(incidents), Host: host}}
	if incidents > 0 {
		all = append(all, diagnosis.Measurement{
			Name: "watch_last_incident_timestamp_seconds", Value: float64(lastStart.Unix()), Host: host,
		})
	}
	return all
}

func changesTable(host *facts.Host) diagnosis.Table {
	table := diagnosis.Table{
		Title: "Changes", Columns: []string{"time", "status", "change"},
		Detail: true, Layer: diagnosis.Tool, Host: host.Name,
	}
	for _, c := range host.Watch.Changes {
		table.Rows = append(table.Rows, []string{c.Time.Format(time.DateTime), c.Status, c.Text})
	}
	return table
}

// addIncident leaves out one without a code: a stall says nothing about NFS or RDMA.
func addIncident(
	r *diagnosis.Report, host *facts.Host, watched facts.WatchedIncident, judge func(*facts.Host) *diagnosis.Report,
) {
	in := diagnosis.Incident{
		Code: watched.Code, Title: watched.Title, Severity: diagnosis.Warning, Host: host.Name,
		Start: facts.Moment{Wall: watched.Start}, End: facts.Moment{Wall: cmp.Or(watched.End, host.Watch.Ended)},
		Over: !watched.End.IsZero(), Hosts: []string{},
	}
	if watched.Status == string(diagnosis.StatusFault) {
		in.Severity = diagnosis.Fault
	}
	sample := watched.Sample
	if watched.Shown {
		sample = host
	}
	switch {
	case watched.Shown && verdictIsAbout(r, host):
		root := rootOf(r, watched.Code)
		takeRoot(&in, root)
		in.Verdict = root == &r.Findings[0]
	case sample != nil:
		own := judge(sample)
		if own.Verdict.Code != "" {
			root := rootOf(own, watched.Code)
			takeRoot(&in, root)
			in.Verdict = watched.Shown && root.Code == string(r.Verdict.Code) && root.Host == r.Verdict.Host
			addPastFinding(r, *root)
		}
	}
	if in.Code == "" {
		return
	}
	for _, name := range slices.Compact([]string{in.Host, host.Name}) {
		if name != "" {
			in.Hosts = append(in.Hosts, name)
		}
	}
	in.Timeline = timelineOf(host.Name, in.Code, watched)
	r.Incidents = append(r.Incidents, in)
}

// verdictIsAbout cannot tell by a name that several runs share.
func verdictIsAbout(r *diagnosis.Report, host *facts.Host) bool {
	sharesName := func(other *facts.Host) bool { return other != host && other.Name == host.Name }
	if r.Verdict.Code == "" || slices.ContainsFunc(r.Facts, sharesName) {
		return false
	}
	for i, f := range r.Findings {
		if i > 0 && f.CausedBy == "" {
			break
		}
		if len(r.Facts) == 1 || f.Host == host.Name || slices.Contains(f.AlsoSeenOn, host.Name) {
			return true
		}
	}
	return false
}

// rootOf returns the verdict's finding, unless the one with that code is as bad and independent of it.
func rootOf(r *diagnosis.Report, code string) *diagnosis.Finding {
	at := slices.IndexFunc(r.Findings, func(f diagnosis.Finding) bool {
		return f.Code == code && f.CausedBy == "" && f.Severity == r.Findings[0].Severity
	})
	return &r.Findings[max(at, 0)]
}

func takeRoot(in *diagnosis.Incident, root *diagnosis.Finding) {
	in.Code, in.Title, in.Severity, in.Host = root.Code, root.Title, root.Severity, cmp.Or(root.Host, in.Host)
}

// addPastFinding shows the evidence and the fix of another incident's cause, once for each cause.
func addPastFinding(r *diagnosis.Report, past diagnosis.Finding) {
	isKnown := func(f diagnosis.Finding) bool { return f.Code == past.Code && f.Host == past.Host }
	if r.Verdict.Code != "" && !slices.ContainsFunc(r.Findings, isKnown) {
		past.Severity, past.Suspicion = diagnosis.Warning, true
		r.Findings = append(r.Findings, past)
	}
}

// timelineOf leaves out the lines that said "Over at", which were printed late, and ends with the end.
func timelineOf(host, code string, watched facts.WatchedIncident) []diagnosis.TimelineEntry {
	entries := []diagnosis.TimelineEntry{}
	for _, c := range watched.Changes {
		if c.Status == string(diagnosis.StatusOK) || !watched.End.IsZero() && c.Time.After(watched.End) {
			continue
		}
		entry := diagnosis.TimelineEntry{
			At: facts.Moment{Wall: c.Time}, Host: host, Kind: diagnosis.EntryEffect,
			Code: cmp.Or(c.Code, code), Text: strings.TrimSuffix(c.Text, " ["+c.Code+"]"),
		}
		if c.Code == code {
			entry.Kind = diagnosis.EntryCause
		}
		entries = append(entries, entry)
	}
	if !watched.End.IsZero() {
		entries = append(entries, diagnosis.TimelineEntry{
			At: facts.Moment{Wall: watched.End}, Host: host, Kind: diagnosis.EntryRecovery,
			Code: code, Text: "It is over",
		})
	}
	return entries
}
