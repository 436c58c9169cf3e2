package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/hostlist"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// headline writes "Fault in the network layer, between the hosts (likely)".
func headline(v diagnosis.Verdict) string {
	switch v.Status {
	case diagnosis.StatusOK:
		return "OK"
	case diagnosis.StatusUnknown:
		return "Cannot tell"
	default:
	}
	what, where := "Fault", fmt.Sprintf("the %s layer", v.Layer)
	if v.Status == diagnosis.StatusWarning {
		what = "Warning"
	}
	if v.Layer == diagnosis.Tool {
		return fmt.Sprintf("%s in the test program or its use (%s)", what, v.Confidence)
	}
	side := map[diagnosis.Side]string{
		diagnosis.Client: ", on the client", diagnosis.Server: ", on the server", diagnosis.Fabric: ", between the hosts",
	}[v.Side]
	return fmt.Sprintf("%s in %s%s (%s)", what, where, side, v.Confidence)
}

// describeTarget writes "/mnt/ib  192.0.2.1:/export  NFSv4.2 over RDMA".
func describeTarget(t diagnosis.Target) string {
	source := nfstext.Source(t.Server, t.Export)
	switch {
	case t.Protocol == "" && t.Server != "" && strings.HasPrefix(t.Name, "/"):
		return fmt.Sprintf("%s  %s  not mounted", t.Name, source)
	case t.Protocol == "":
		return t.Name
	}
	protocol := strings.ToUpper(strings.TrimSuffix(t.Protocol, "6"))
	text := fmt.Sprintf("%s  %s  NFSv%s over %s", t.Name, source, t.Version, protocol)
	if len(t.SameMounts) > 0 {
		text += fmt.Sprintf("  mounted %d times", len(t.SameMounts)+1)
	}
	return text
}

// describeLayer says what was seen of a layer, and what was not.
func describeLayer(r *diagnosis.Report, l diagnosis.LayerResult) string {
	at := slices.IndexFunc(r.Findings, func(f diagnosis.Finding) bool {
		return f.Layer == l.Layer && f.Title == l.Summary
	})
	if at >= 0 && len(r.Findings[at].AlsoSeenOn) == 0 {
		l.Summary = titleOf(r, &r.Findings[at])
	}
	switch {
	case l.Status == diagnosis.StatusSkipped:
		return "not checked: " + l.Reason
	case l.Consequence:
		return l.Summary + " (a consequence)"
	case l.Status == diagnosis.StatusOK && l.Reason != "":
		return l.Summary + "; not checked further: " + l.Reason
	}
	return l.Summary
}

// describeCheck keeps the code of a fault that is absent from reading like a complaint.
func describeCheck(c diagnosis.CheckResult) string {
	if c.Status == diagnosis.StatusSkipped {
		return "not checked: " + c.Detail
	}
	return c.Detail + " (check " + c.Code + ")"
}

// describeRepeats writes "41 times, from Mar  3 10:00:01 to Mar  3 10:04:12", or "" for no repeats.
func describeRepeats(f *diagnosis.Finding) string {
	if f.Count < 2 {
		return ""
	}
	times := units.Count(f.Count) + " times"
	if f.First.IsZero() || f.Last.IsZero() {
		return times
	}
	if f.First.String() == f.Last.String() {
		return fmt.Sprintf("%s, at %s", times, f.First)
	}
	return fmt.Sprintf("%s, from %s to %s", times, f.First, f.Last)
}

// place writes "dmesg.txt:12".
func place(s facts.Source) string {
	if s.Line > 0 {
		return fmt.Sprintf("%s:%d", s.Name, s.Line)
	}
	return s.Name
}

// rootCause parts the findings into the verdict's own, which may be nil, its consequences, and the rest.
func rootCause(r *diagnosis.Report) (root *diagnosis.Finding, consequences, others []diagnosis.Finding) {
	if len(r.Findings) == 0 || r.Findings[0].Code != string(r.Verdict.Code) {
		return nil, nil, r.Findings
	}
	end := 1
	for end < len(r.Findings) && r.Findings[end].CausedBy != "" {
		end++
	}
	return &r.Findings[0], r.Findings[1:end], r.Findings[end:]
}

// titleOf names the host too where the report covers several.
func titleOf(r *diagnosis.Report, f *diagnosis.Finding) string {
	if f.Host != "" && f.Host != r.Host {
		return f.Host + ": " + f.Title
	}
	return f.Title
}

// describeCircumstances writes " (3 times; accepted: a spare port)", or "" if there is nothing to add.
func describeCircumstances(f *diagnosis.Finding) string {
	var parts []string
	if repeats := describeRepeats(f); repeats != "" {
		parts = append(parts, repeats)
	}
	if len(f.AlsoSeenOn) > 0 {
		parts = append(parts, "also seen on "+hostlist.Fold(f.AlsoSeenOn))
	}
	if f.Accepted != "" {
		parts = append(parts, "accepted: "+f.Accepted)
	}
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

const timeWithZone = "2006-01-02 15:04:05 MST"

// describeRun writes "nfsrdma-doctor v1.0.0 on node7, 2026-03-03 10:00:01 UTC". Of several hosts it names those
// that were observed live.
func describeRun(r *diagnosis.Report) string {
	var runs []string
	add := func(host string, at time.Time) {
		run := labelled(" on %s", host)
		if !at.IsZero() {
			run += ", " + at.Format(timeWithZone)
		}
		if run != "" {
			runs = append(runs, run)
		}
	}
	add(r.Host, r.Time)
	for _, host := range r.Facts {
		if len(r.Facts) > 1 && host.Run != nil {
			add(host.Name, host.Run.Started.Wall)
		}
	}
	if hidden := len(runs) - few; hidden > 1 {
		runs = append(runs[:few], fmt.Sprintf(" and %d more runs", hidden))
	}
	return strings.TrimSpace("nfsrdma-doctor "+r.Version) + strings.Join(runs, ";")
}

// isLive reports whether any of the facts were observed on a running host.
func isLive(r *diagnosis.Report) bool {
	return slices.ContainsFunc(r.Facts, func(host *facts.Host) bool { return host.Run != nil })
}

func statusWord(s diagnosis.Status) string {
	switch s {
	case diagnosis.StatusSkipped:
		return "-"
	case diagnosis.StatusOK:
		return "ok"
	default:
		return strings.ToUpper(string(s))
	}
}

// tableTitle names the target too where the report covers several.
func tableTitle(r *diagnosis.Report, table diagnosis.Table) string {
	if table.Target != "" && len(r.Targets) > 1 {
		return table.Title + " (" + table.Target + ")"
	}
	return table.Title
}
