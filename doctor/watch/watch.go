// Package watch turns the reports on a host's samples into a timeline of changes, and keeps the
// report of the worst moment. It does no I/O, and its memory does not grow with time.
package watch

import (
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// keptChanges is how many of the first changes, and how many of the last, the final report lists.
const keptChanges = 100

// Change is one line of the timeline.
type Change struct {
	Time time.Time
	// Status is ok for the end of a trouble, and empty for what is only news.
	Status diagnosis.Status
	Text   string
}

// Watch follows one host.
type Watch struct {
	states   map[string]string
	episodes episodes
	timeline []Change

	// An incident lasts while there is a finding that was not a standing warning from the start.
	incidents             int
	started, lastIncident time.Time

	latest, worst *diagnosis.Report
	worstRank     []int
}

// New returns a watch that has seen nothing.
func New() *Watch { return &Watch{episodes: episodes{}} }

// Add takes the report on the next sample. It returns what has changed, and whether this is the
// worst moment so far, whose evidence is worth keeping.
func (w *Watch) Add(report *diagnosis.Report) (changes []Change, worst bool) {
	atStart := w.latest == nil
	if w.latest = report; atStart {
		w.started = report.Time
	}
	if report.Facts[0].Run.Stalled == "" {
		now := statesOf(report)
		changes, w.states = compareStates(report.Time, w.states, now), now
	}

	calm := !w.episodes.inIncident()
	changes = slices.Concat(changes, w.episodes.see(report.Time, signsOf(report), atStart), w.episodes.close(report.Time))
	if calm && w.episodes.inIncident() {
		w.incidents, w.lastIncident = w.incidents+1, report.Time
	}
	w.timeline = append(w.timeline, changes...)
	if excess := len(w.timeline) - 2*keptChanges; excess > 0 {
		w.timeline = slices.Delete(w.timeline, keptChanges, keptChanges+excess)
	}

	// Of equally bad moments the first says most. While all is well, the last does.
	rank := w.rank(report.Verdict)
	order := slices.Compare(rank, w.worstRank)
	if worst = order > 0 || order == 0 && report.Verdict.Status == diagnosis.StatusOK; worst {
		w.worst, w.worstRank = report, rank
	}
	return changes, worst
}

var bestFirst = []diagnosis.Status{
	diagnosis.StatusOK, diagnosis.StatusUnknown, diagnosis.StatusWarning, diagnosis.StatusFault,
}

// Worse reports whether a moment with status a is more worth keeping than one with status b.
func Worse(a, b diagnosis.Status) bool {
	return slices.Index(bestFirst, a) > slices.Index(bestFirst, b)
}

// rank orders moments: by the verdict's weight, then news before a standing warning, then by how much it explains.
func (w *Watch) rank(v diagnosis.Verdict) []int {
	weight := slices.Index(bestFirst, v.Status)
	if v.Code == "" {
		return []int{weight}
	}
	return []int{
		weight, count(w.episodes.inIncident()), count(v.Code == "" || !w.latest.Findings[0].Symptom),
		slices.Index([]diagnosis.Confidence{diagnosis.Possible, diagnosis.Likely, diagnosis.Certain}, v.Confidence),
	}
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// Present returns the latest report, with figures that show a scraper what it has missed.
func (w *Watch) Present() *diagnosis.Report { return w.withTotals(w.latest) }

// Conclusion returns the report of the worst moment with the timeline, or nil if there was no sample.
func (w *Watch) Conclusion() *diagnosis.Report {
	if w.worst == nil {
		return nil
	}
	report := w.withTotals(w.worst)
	report.Notice = fmt.Sprintf("Watched for %s; incidents: %s.", units.Duration(w.latest.Time.Sub(w.started)), units.Count(w.incidents))
	if report.Verdict.Status != diagnosis.StatusOK {
		report.Notice += fmt.Sprintf(" This is the worst moment, %s. The last sample's verdict: %s.",
			report.Time.Format(time.DateTime), w.latest.Verdict.Status)
	}
	table := diagnosis.Table{Title: "Changes", Columns: []string{"time", "status", "change"}, Detail: true, Layer: diagnosis.Tool, Host: report.Host}
	for _, c := range w.timeline {
		table.Rows = append(table.Rows, []string{c.Time.Format(time.DateTime), string(c.Status), c.Text})
	}
	if len(table.Rows) > 0 {
		report.Tables = append(slices.Clip(report.Tables), table)
	}
	return report
}

func (w *Watch) withTotals(sample *diagnosis.Report) *diagnosis.Report {
	report := *sample
	report.Measurements = slices.Clip(report.Measurements)
	measure := func(name string, value int64) {
		report.Measurements = append(report.Measurements, diagnosis.Measurement{Name: name, Value: float64(value), Host: report.Host})
	}
	measure("watch_incidents_total", int64(w.incidents))
	if w.incidents > 0 {
		measure("watch_last_incident_timestamp_seconds", w.lastIncident.Unix())
	}
	return &report
}
