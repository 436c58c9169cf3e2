package watch

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const (
	keptIncidents = 100
	// incidentChanges is how many of an incident's first lines, and how many of its last, are kept.
	incidentChanges = 20
	// keptSamples and sampleBytes bound the evidence of the incidents that the verdict is not on.
	keptSamples = 20
	sampleBytes = 8 << 20
	// longestPrelude is how long a warning may precede a fault and still date its start.
	longestPrelude = 5 * time.Minute
	traceWindow    = 30 * time.Second
)

// incident lasts from the first sample with a trouble until that has stayed away.
type incident struct {
	facts.WatchedIncident

	// sample is its worst, or nil once it has made room for later ones. rank is that sample's.
	sample *facts.Host
	rank   []int
	trace  *facts.Trace
	// size is that of the sample in a bundle, once the incident is over.
	size int
	// trouble is the worst that it has brought, which a standing warning's verdict can hide.
	trouble          diagnosis.Status
	lastSeen, traced time.Time
	// observed says that the samples themselves showed its fault. They then show its end too, while its
	// lines stay in the log's window for a minute longer.
	observed bool
}

func (in *incident) status() diagnosis.Status { return diagnosis.Status(in.Status) }

func (in *incident) tracedSample() *facts.Host {
	if in.sample == nil {
		return nil
	}
	host := *in.sample
	host.Trace = in.trace
	return &host
}

// incidents holds the latest ones, the oldest first.
type incidents struct {
	kept  []*incident
	count int
	// open is the last of kept, or nil between incidents.
	open    *incident
	lastEnd time.Time
}

// follow takes a sample that the episodes have seen, and the lines that it brought.
func (all *incidents) follow(report *diagnosis.Report, signs episodes, changes []facts.Change) (update Update) {
	now, trouble := report.Time, signs.trouble(all.open != nil && all.open.observed)
	if all.open == nil {
		if trouble == "" {
			return update
		}
		all.open = &incident{WatchedIncident: facts.WatchedIncident{Start: now}}
		all.kept = append(all.kept, all.open)
		all.count++
	}
	in := all.open
	in.observed = in.observed || signs.hasObservedFault()
	in.Changes = keepEnds(append(in.Changes, changes...), incidentChanges)

	// A fault is over though warnings remain. While the watch is stalled, nobody knows.
	if trouble == "" || trouble == diagnosis.StatusWarning && in.trouble == diagnosis.StatusFault {
		if in.End.IsZero() {
			in.End = now
		}
		if now.Sub(in.lastSeen).Abs() >= settle { // the clock may be set back
			all.close()
			signs.leaveStanding()
			update.Save = true
		}
		return update
	}

	in.lastSeen, in.End = now, time.Time{}
	if Worse(trouble, in.trouble) {
		in.trouble = trouble
		if now.Sub(in.Start) > longestPrelude {
			in.Start = now
		}
		if now.Sub(in.traced) >= settle {
			in.traced = now
			update.TraceFor = min(traceWindow, now.Sub(all.lastEnd).Abs())
		}
	}
	if slices.Compare(rank(report), in.rank) > 0 {
		in.keep(report, signs)
		all.makeRoom()
		update.Save = true
	}
	return update
}

// keep names the incident after its first finding that is no standing warning.
func (in *incident) keep(report *diagnosis.Report, signs episodes) {
	in.sample, in.rank = report.Facts[0], rank(report)
	in.Status, in.Code, in.Title = string(report.Verdict.Status), string(report.Verdict.Code), report.Verdict.Summary
	for i := range report.Findings {
		f := &report.Findings[i]
		if e := signs[findingSign(f).key]; e != nil && !e.standing && f.CausedBy == "" {
			in.Code, in.Title = f.Code, f.Title
			break
		}
	}
}

func (all *incidents) close() {
	encoded, _ := json.Marshal(all.open.tracedSample()) // it came as JSON
	all.open.size, all.lastEnd = len(encoded), all.open.End
	all.open = nil
	all.makeRoom()
}

// worst returns the latest of the equally bad incidents, or nil if there is none.
func (all *incidents) worst() (worst *incident) {
	for _, in := range all.kept {
		if worst == nil || !Worse(worst.status(), in.status()) {
			worst = in
		}
	}
	return worst
}

// makeRoom drops the oldest samples and incidents, but never the worst.
func (all *incidents) makeRoom() {
	worst := all.worst()
	samples, bytes := 0, 0
	for _, in := range slices.Backward(all.kept) {
		if in == worst || in == all.open {
			continue
		}
		samples, bytes = samples+1, bytes+in.size
		if samples > keptSamples || bytes > sampleBytes {
			in.sample, in.trace = nil, nil
		}
	}
	if len(all.kept) > keptIncidents {
		oldest := slices.IndexFunc(all.kept, func(in *incident) bool { return in != worst })
		all.kept = slices.Delete(all.kept, oldest, oldest+1)
	}
}
