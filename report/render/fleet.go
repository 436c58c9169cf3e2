package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/fleet"
)

// FleetJSON writes a comparison of hosts for programs.
func FleetJSON(w io.Writer, c *fleet.Comparison, _ Options) error { return writeJSON(w, c) }

// FleetText writes a comparison of hosts for a person at a terminal. It leaves out no host that is
// not ok, and puts the worst last, where the eye ends.
func FleetText(w io.Writer, c *fleet.Comparison, options Options) error {
	t := &fleetReport{textReport{page: page{Options: options}}}
	for _, note := range c.Notes {
		mark, indent := t.mark(diagnosis.Status(diagnosis.Info))
		t.hang(mark, indent, plain, note)
	}
	t.gap()
	t.differences(c.Differences)
	verdicts := map[string]fleet.Host{}
	for _, host := range c.Hosts {
		verdicts[host.Name] = host
	}
	faults := 0
	for faults < len(c.Groups) && c.Groups[faults].Status == diagnosis.StatusFault {
		faults++
	}
	for _, g := range slices.Backward(c.Groups[faults:]) {
		t.group(g, verdicts)
	}
	t.missing(c.Missing)
	for _, g := range slices.Backward(c.Groups[:faults]) {
		t.group(g, verdicts)
	}
	for _, s := range c.Servers {
		t.indented(0, bold, fmt.Sprintf("The common factor is the server %s (%s)", s.Address, s.Confidence))
		t.indented(0, plain, s.Summary)
		t.gap()
	}
	for _, hop := range c.Hops {
		t.indented(0, bold, fmt.Sprintf("The common factor is the %s %s (%s)", hop.Kind, hop.Name, hop.Confidence))
		t.indented(0, plain, hop.Summary)
		t.gap()
	}
	t.indented(0, verdictStyle(c.Verdict.Status), c.Verdict.Summary)
	_, err := io.WriteString(w, t.text.String())
	return err
}

type fleetReport struct{ textReport }

func counted(hosts fleet.Hosts) string {
	if len(hosts) == 1 {
		return hosts.String()
	}
	return fmt.Sprintf("%s (%s)", hosts, units.Plural(len(hosts), "host"))
}

func (t *fleetReport) group(g fleet.Group, verdicts map[string]fleet.Host) {
	mark, indent := t.mark(g.Status)
	// A list of hosts is never wrapped, so that it can be pasted after clush -w.
	t.line(mark, t.paint(bold, counted(g.Hosts)))
	defer t.gap()
	if g.Code == "" {
		t.indented(indent, plain,
			strings.TrimPrefix(headline(g.Verdict)+": ", "OK: ")+strings.ReplaceAll(g.Summary, "\n", " "))
	} else {
		t.indented(indent, verdictStyle(g.Status), fmt.Sprintf("%s [%s]", headline(g.Verdict), g.Code))
		t.summaries(g, verdicts, indent)
	}
	for _, trait := range g.Shared {
		t.indented(indent, plain, "Unlike every sound host: "+trait)
	}
	for _, other := range g.Also {
		t.indented(indent, plain, fmt.Sprintf("A second fault on %s [%s]", other.Hosts, other.Code))
	}
	if t.Verbose && g.Explanation != "" {
		t.indented(indent, plain, g.Explanation)
	}
	if t.Verbose || g.Status != diagnosis.StatusWarning {
		t.fix(g.Steps, indent)
	}
}

// summaries says whose words the group's are, unless they are everyone's. The fix is that host's too.
func (t *fleetReport) summaries(g fleet.Group, verdicts map[string]fleet.Host, indent int) {
	if !slices.ContainsFunc(g.Hosts, func(name string) bool { return verdicts[name].Summary != g.Summary }) {
		t.indented(indent, plain, g.Summary)
		return
	}
	for _, name := range g.Hosts {
		if t.Verbose && name != g.Host {
			t.indented(indent, plain, fmt.Sprintf("On %s: %s", fleet.Hosts{name}, verdicts[name].Summary))
		}
	}
	t.indented(indent, plain, fmt.Sprintf("On %s, for one: %s", fleet.Hosts{g.Host}, g.Summary))
}

func (t *fleetReport) missing(all []fleet.Missing) {
	for _, m := range slices.Backward(all) {
		mark, indent := t.mark(diagnosis.StatusUnknown)
		t.line(mark, t.paint(bold, counted(m.Hosts)))
		t.indented(indent, plain, "No report: "+m.Reason)
	}
	t.gap()
}

func (t *fleetReport) differences(all []fleet.Difference) {
	var odd, split []fleet.Difference
	for _, d := range all {
		if d.Variants[len(d.Variants)-1].Odd {
			odd = append(odd, d)
		} else {
			split = append(split, d)
		}
	}
	t.variants("Differences with no odd host out", split)
	t.variants("The odd hosts out", odd)
}

func (t *fleetReport) variants(title string, all []fleet.Difference) {
	if len(all) == 0 {
		return
	}
	t.line(t.paint(bold, title))
	for _, d := range all {
		t.indented(2, plain, d.Subject())
		shown, valueWidth := t.brief(len(d.Variants)), 0
		for _, v := range d.Variants[:shown] {
			const widestAligned = 40
			valueWidth = max(valueWidth, min(width(Safe(v.Value)), widestAligned))
		}
		for i, v := range d.Variants[:shown] {
			hosts, look := counted(v.Hosts), plain
			if i == 0 && d.Variants[len(d.Variants)-1].Odd && !t.Verbose {
				hosts, look = "usual ("+units.Plural(len(v.Hosts), "host")+")", faint
			}
			t.line("    ", t.paint(look, pad(Safe(v.Value), valueWidth)+"  "+hosts))
		}
		t.more(4, len(d.Variants)-shown, "values")
	}
	t.gap()
}

func verdictStyle(status diagnosis.Status) style {
	return cmp.Or(map[diagnosis.Status]style{diagnosis.StatusOK: green, diagnosis.StatusFault: red}[status], yellow)
}
