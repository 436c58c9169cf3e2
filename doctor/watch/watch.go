// Package watch turns the reports on a host's samples into a timeline of changes and a list of
// incidents, each with its worst sample. It does no I/O, and its memory does not grow with time.
package watch

import (
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// keptChanges is how many of the first changes, and how many of the last, the final report lists.
const keptChanges = 100

// Watch follows one host.
type Watch struct {
	states    map[string]string
	episodes  episodes
	timeline  []facts.Change
	incidents incidents

	started time.Time
	latest  *diagnosis.Report
	// calm is the worst sample outside the incidents.
	calm *diagnosis.Report
}

// Update is what one sample has brought.
type Update struct {
	Changes []facts.Change
	// Evidence says that this sample is now the one that the verdict is on.
	Evidence bool
	// Save says that a bundle of the watch is out of date in more than its last lines.
	Save bool
	// TraceFor is how far back the kernel's trace bears on a trouble that begins with this sample.
	// It is 0 if none does.
	TraceFor time.Duration
}

// New returns a watch that has seen nothing.
func New() *Watch { return &Watch{episodes: episodes{}} }

// Add takes the report on the next sample.
func (w *Watch) Add(report *diagnosis.Report) Update {
	atStart := w.latest == nil
	w.latest = report
	if atStart {
		w.started = report.Time
	}
	var changes []facts.Change
	if report.Facts[0].Run.Stalled == "" {
		now := statesOf(report)
		changes, w.states = compareStates(report.Time, w.states, now), now
	}
	changes = append(changes, w.episodes.see(report.Time, signsOf(report), atStart)...)
	changes = append(changes, w.episodes.close(report.Time)...)
	w.timeline = keepEnds(append(w.timeline, changes...), keptChanges)

	update := w.incidents.follow(report, w.episodes, changes)
	if w.incidents.open == nil && w.outdoesCalm(report) {
		w.calm = report
	}
	host, _ := w.shown()
	update.Changes, update.Evidence = changes, host == report.Facts[0]
	update.Save = update.Save || update.Evidence && report.Verdict.Status != diagnosis.StatusOK
	return update
}

// keepEnds leaves n changes at each end of a longer list.
func keepEnds(changes []facts.Change, n int) []facts.Change {
	if len(changes) <= 2*n {
		return changes
	}
	return slices.Delete(changes, n, len(changes)-n)
}

// outdoesCalm prefers the first of equally bad samples, which says most. While all is well, the last does.
func (w *Watch) outdoesCalm(report *diagnosis.Report) bool {
	if w.calm == nil || w.calm.Verdict.Status == diagnosis.StatusOK {
		return true
	}
	return slices.Compare(rank(report), rank(w.calm)) > 0
}

var bestFirst = []diagnosis.Status{
	diagnosis.StatusOK, diagnosis.StatusUnknown, diagnosis.StatusWarning, diagnosis.StatusFault,
}

// Worse reports whether a moment with status a is more worth keeping than one with status b.
func Worse(a, b diagnosis.Status) bool {
	return slices.Index(bestFirst, a) > slices.Index(bestFirst, b)
}

// rank orders samples by the verdict's weight, then by how much it explains.
func rank(report *diagnosis.Report) []int {
	v := report.Verdict
	weight := slices.Index(bestFirst, v.Status)
	if v.Code == "" {
		return []int{weight}
	}
	namesCause := 1
	if report.Findings[0].Symptom {
		namesCause = 0
	}
	leastSureFirst := []diagnosis.Confidence{diagnosis.Possible, diagnosis.Likely, diagnosis.Certain}
	return []int{weight, namesCause, slices.Index(leastSureFirst, v.Confidence)}
}

// shown returns the sample that the verdict is on, and its incident if it has one.
func (w *Watch) shown() (*facts.Host, *incident) {
	worst := w.incidents.worst()
	if worst == nil || w.calm != nil && Worse(w.calm.Verdict.Status, worst.status()) {
		return w.calm.Facts[0], nil
	}
	return worst.sample, worst
}

// AddTrace gives the open incident the kernel's trace of the seconds before it.
func (w *Watch) AddTrace(trace *facts.Trace) {
	if w.incidents.open != nil && trace != nil {
		w.incidents.open.trace = trace
	}
}

// Present returns the latest report, with figures that show a scraper what it has missed.
func (w *Watch) Present() *diagnosis.Report {
	report := *w.latest
	var lastStart time.Time
	if kept := w.incidents.kept; len(kept) > 0 {
		lastStart = kept[len(kept)-1].Start
	}
	report.Measurements = slices.Concat(report.Measurements, totals(report.Host, w.incidents.count, lastStart))
	return &report
}

// Facts returns the sample that the verdict is on, with the record of the whole watch in it.
// It returns nil if there was no sample.
func (w *Watch) Facts() *facts.Host {
	if w.latest == nil {
		return nil
	}
	sample, shown := w.shown()
	host := *sample
	host.Watch = &facts.Watch{
		Started: w.started, Ended: w.latest.Time, LastStatus: string(w.latest.Verdict.Status),
		Changes: slices.Clone(w.timeline), IncidentCount: w.incidents.count,
	}
	for _, in := range w.incidents.kept {
		record := in.WatchedIncident
		record.Changes = slices.Clone(record.Changes)
		if in == shown {
			record.Shown, host.Trace = true, in.trace
		} else {
			record.Sample = in.tracedSample()
		}
		host.Watch.Incidents = append(host.Watch.Incidents, record)
	}
	return &host
}
