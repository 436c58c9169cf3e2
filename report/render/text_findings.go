package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// otherFindings lists what the verdict does not rest on: a line each, or in full when verbose.
func (t *textReport) otherFindings(findings []diagnosis.Finding) {
	if !t.Verbose {
		findings = slices.DeleteFunc(slices.Clone(findings), func(f diagnosis.Finding) bool { return f.CausedBy != "" })
	}
	if len(findings) == 0 {
		return
	}
	t.line(t.paint(bold, "Also seen"))
	shown := t.brief(len(findings))
	for i := range findings[:shown] {
		t.finding(&findings[i])
	}
	t.more(0, len(findings)-shown, "findings")
	t.gap()
}

func (t *textReport) finding(f *diagnosis.Finding) {
	mark, indent := t.mark(diagnosis.Status(f.Severity))
	title := titleOf(t.report, f) + describeCircumstances(f)
	if f.CausedBy != "" && t.Verbose {
		title += "; caused by " + string(f.CausedBy)
	}
	t.hang(mark, indent, plain, title+" ["+f.Code+"]")
	// With no root cause to read about, the notes are the report.
	if t.Verbose || t.report.Verdict.Code == "" && len(t.report.Targets) == 0 {
		t.details(f, indent)
	}
}

func (t *textReport) verdict(root *diagnosis.Finding, consequences []diagnosis.Finding) {
	v := t.report.Verdict
	if t.Verbose && len(consequences) > 0 {
		t.line(t.paint(bold, "Consequences"))
		for i := range consequences {
			t.finding(&consequences[i])
		}
		t.gap()
	}

	look := verdictStyle(v.Status)
	title, code := headline(v), string(v.Code)
	const usualWidth = 80
	t.line(t.paint(look, pad(title, max(width(title)+2, min(usualWidth, t.Width)-width(code)))), t.paint(faint, code))
	if root == nil {
		for _, paragraph := range summaryLines(t.report) {
			t.indented(0, plain, paragraph)
		}
		t.unseen()
		t.fix(t.report.NextSteps, 2)
		return
	}

	t.indented(0, bold, titleOf(t.report, root))
	if repeats := describeRepeats(root); repeats != "" {
		t.indented(0, plain, "Seen "+repeats+".")
	}
	if len(root.AlsoSeenOn) > 0 {
		t.indented(0, plain, "Also seen on "+foldHosts(root.AlsoSeenOn, t.Options)+".")
	}
	t.indented(0, plain, root.Explanation)
	t.evidence(root.Evidence, 2)
	if !t.Verbose {
		t.unlistedConsequences(consequences)
	}
	t.fix(root.Steps, 2)
	t.runbook(root, 2)
}

// unlistedConsequences names those that no layer's line has shown.
func (t *textReport) unlistedConsequences(consequences []diagnosis.Finding) {
	var titles []string
	for i, f := range consequences {
		if !slices.ContainsFunc(t.report.Layers, func(l diagnosis.LayerResult) bool { return l.Summary == f.Title }) {
			titles = append(titles, titleOf(t.report, &consequences[i]))
		}
	}
	shown := t.brief(len(titles))
	lead := "  It explains: "
	for _, title := range titles[:shown] {
		t.hang(lead, len(lead), plain, title)
		lead = "          and: "
	}
	t.more(2, len(titles)-shown, "consequences")
}

func (t *textReport) details(f *diagnosis.Finding, indent int) {
	t.indented(indent, plain, f.Explanation)
	t.evidence(f.Evidence, indent)
	t.fix(f.Steps, indent)
	t.runbook(f, indent)
}

func (t *textReport) runbook(f *diagnosis.Finding, indent int) {
	if f.Runbook != "" {
		t.line(strings.Repeat(" ", indent), "Runbook: ", t.paint(cyan, f.Runbook))
	}
}

func (t *textReport) evidence(sources []facts.Source, indent int) {
	sources = foldEvidence(sources)
	shown := t.brief(len(sources))
	for _, source := range sources[:shown] {
		lead := strings.Repeat(" ", indent) + t.paint(faint, "| ")
		t.hang(lead, indent+2, faint, place(source)+": "+source.Text)
	}
	t.more(indent+2, len(sources)-shown, "lines")
}

func (t *textReport) fix(steps []diagnosis.Step, indent int) {
	for i, step := range steps {
		t.step(fmt.Sprintf("%*s%d. ", indent, "", i+1), step)
	}
}

// step never wraps a command, so that it can be copied.
func (t *textReport) step(lead string, step diagnosis.Step) {
	words, command := step.Words(), step.Command
	switch {
	case command == "":
		t.hang(lead, len(lead), plain, words)
	case t.fits(len(lead) + width(step.String())):
		t.line(lead, t.paint(plain, words), "  ", t.paint(cyan, command))
	default:
		t.hang(lead, len(lead), plain, words)
		t.line(strings.Repeat(" ", len(lead)+2), t.paint(cyan, command))
	}
}
