package fleet

import (
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

const (
	// mostBehind is how much older than the rest a report may be. A host that has died leaves such a one.
	mostBehind = 24 * time.Hour
	// oldest is the age at which a report says nothing of the present, even if all are as old.
	oldest = 30 * 24 * time.Hour
)

// discountOldReports makes the verdict of an old report unknown, and returns notes on the reports'
// ages. An old fault stays, since nothing shows that it was mended.
func discountOldReports(members []Member, now time.Time) (notes []string) {
	var times []time.Time
	for _, m := range members {
		if m.Report != nil && !m.Report.Time.IsZero() {
			times = append(times, m.Report.Time)
		}
	}
	if len(times) == 0 {
		return nil
	}
	// The median, unlike the newest, is not moved by one wrong clock.
	slices.SortFunc(times, time.Time.Compare)
	usual := times[len(times)/2]
	newest := times[len(times)-1]
	switch {
	case now.IsZero():
	case usual.After(now):
		usual = now
	case now.Sub(newest).Abs() < mostBehind: // this host's clock bears the newest out
		usual = slices.MinFunc([]time.Time{newest, now}, time.Time.Compare)
	case now.Sub(usual) > mostBehind:
		notes = append(notes, "These reports show the fleet as it was on "+usual.Format(time.DateOnly))
	}

	var old Hosts
	for i, m := range members {
		if m.Report == nil || m.Report.Time.IsZero() {
			continue
		}
		if usual.Sub(m.Report.Time) <= mostBehind && now.Sub(m.Report.Time) <= oldest {
			continue
		}
		old = append(old, m.Name)
		if m.Report.Verdict.Status != diagnosis.StatusFault {
			members[i].Report = discounted(*m.Report)
		}
	}
	if len(old) > 0 {
		notes = append(notes,
			fmt.Sprintf("Reports that are over a day older than the rest, or over 30 days old: %s", old))
	}
	return notes
}

// discounted keeps what the report says of the host's set-up.
func discounted(r diagnosis.Report) *diagnosis.Report {
	reason := fmt.Sprintf("Its report of %s (%s) is too old to say how the host is now",
		r.Time.Format(time.DateOnly), r.Verdict.Status)
	r.Verdict = diagnosis.Verdict{
		Status: diagnosis.StatusUnknown, Side: diagnosis.UnknownSide, Confidence: diagnosis.Possible, Summary: reason,
	}
	r.Findings = nil
	r.Unseen = []diagnosis.Unseen{{
		Reason: reason, Next: "Get a new report from the host:  nfsrdma-doctor diagnose --passive -o json",
	}}
	return &r
}
