package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// mostRows bounds each list and table of a brief report, so that a large host's still fits into a ticket.
const mostRows = 12

// Markdown writes the report for a ticket: the verdict first, and last what a vendor will ask about the hosts.
func Markdown(w io.Writer, r *diagnosis.Report, options Options) error {
	m := &markdown{Options: options}
	root, consequences, others := rootCause(r)
	m.paragraph("## " + headline(r.Verdict))
	m.paragraph(prose(describeRun(r)))
	m.paragraph(prose(r.Notice))
	if root == nil {
		for _, summary := range summaryLines(r) {
			m.step("", diagnosis.ParseStep(summary))
		}
		m.steps(r.NextSteps)
	} else {
		m.finding(r, root)
	}
	m.titles(r, "It explains:", consequences)
	story := tellStory(r, options, timelineOnPage)
	m.story(story)
	if root != nil && len(r.Unseen) > 0 {
		m.paragraph("### " + unseenHeading)
	}
	m.unseen(r, options)

	m.stack(r)
	m.routes(r)
	m.breakdowns(r, options)
	m.tables(r)

	if !options.Verbose {
		others = story.withoutTold(r, others)
	}
	if len(others) > 0 {
		m.paragraph("### Also seen")
	}
	if !options.Verbose {
		m.titles(r, "", others)
		others = nil
	}
	for i := range others {
		m.finding(r, &others[i])
	}
	m.ruledOut(r)
	m.hosts(r)
	_, err := io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}

type markdown struct {
	Options
	strings.Builder
}

// fitting returns how many of count rows to show.
func (m *markdown) fitting(count int) int {
	if m.Verbose || count <= mostRows+1 {
		return count
	}
	return mostRows
}

func (m *markdown) more(hidden int, what string) {
	if hidden > 0 {
		m.paragraph(fmt.Sprintf("And %d more %s (`-v` shows all).", hidden, what))
	}
}

func (m *markdown) stack(r *diagnosis.Report) {
	m.paragraph("### The stack")
	targets := inFront(r.Targets, func(t diagnosis.Target) bool { return isOfVerdict(r, t.Name) })
	shown := m.brief(len(targets))
	for _, t := range targets[:shown] {
		m.paragraph(codeSpan(describeTarget(t)) + through(t.Path))
		paths := m.brief(len(t.OtherPaths))
		for _, path := range t.OtherPaths[:paths] {
			m.paragraph("And" + through(path))
		}
		m.more(len(t.OtherPaths)-paths, "paths")
	}
	m.more(len(targets)-shown, "mounts")
	var rows [][]string
	for _, l := range r.Layers {
		rows = append(rows, []string{string(l.Layer), statusWord(l.Status), describeLayer(r, l)})
	}
	m.wholeTable([]string{"Layer", "State", "Seen"}, rows)
}

func (m *markdown) tables(r *diagnosis.Report) {
	tables := slices.DeleteFunc(slices.Clone(r.Tables), func(t diagnosis.Table) bool { return t.Detail && !m.Verbose })
	tables = inFront(tables, func(t diagnosis.Table) bool { return t.Target == "" || isOfVerdict(r, t.Target) })
	shown := m.brief(len(tables))
	for _, table := range tables[:shown] {
		m.paragraph("### " + prose(tableTitle(r, table)))
		m.table(table.Columns, table.Rows)
	}
	m.more(len(tables)-shown, "tables")
}

func (m *markdown) paragraph(text string) {
	if text != "" {
		m.WriteString(text + "\n\n")
	}
}

func (m *markdown) finding(r *diagnosis.Report, f *diagnosis.Finding) {
	m.paragraph(strings.TrimSpace("**" + prose(titleOf(r, f)) + "** " + codeSpan(f.Code) + " " + prose(describeCircumstances(f))))
	m.paragraph(prose(f.Explanation))
	m.quote(f.Evidence)
	m.steps(f.Steps)
	if f.Runbook != "" {
		m.paragraph("[The site's runbook](<" + strings.NewReplacer("<", "%3C", ">", "%3E", `\`, "%5C").Replace(Safe(f.Runbook)) + ">)")
	}
}

func (m *markdown) steps(steps []diagnosis.Step) {
	for i, step := range steps {
		m.step(fmt.Sprintf("%d. ", i+1), step)
	}
}

func (m *markdown) quote(sources []facts.Source) {
	sources = foldEvidence(sources)
	shown := m.fitting(len(sources))
	var quoted []string
	for _, source := range sources[:shown] {
		quoted = append(quoted, place(source)+": "+source.Text)
	}
	m.paragraph(codeBlock("", quoted...))
	m.more(len(sources)-shown, "lines")
}

func (m *markdown) story(s *story) {
	if s == nil {
		return
	}
	if s.Summary != "" {
		m.paragraph("### " + storyHeading)
		m.paragraph(prose(s.Summary))
	}
	var rows [][]string
	for _, line := range s.Timeline {
		rows = append(rows, []string{line.When, line.Text})
	}
	m.wholeTable([]string{"Time", "Seen"}, rows)
	var items []string
	for _, line := range s.Others {
		items = append(items, fmt.Sprintf("- %s, %s: %s %s", line.When, line.Status, prose(line.Text), codeSpan(line.Code)))
	}
	if items != nil {
		m.paragraph("### " + s.OthersHeading)
		m.paragraph(strings.Join(items, "\n"))
	}
	m.more(s.HiddenOthers, "before these")
}

func (m *markdown) unseen(r *diagnosis.Report, options Options) {
	shown, folded := foldUnseen(r, options)
	for _, group := range groupUnseen(r, shown) {
		var items []string
		for _, reason := range group.Reasons {
			items = append(items, "- "+prose(reason))
		}
		m.paragraph(strings.Join(items, "\n"))
		if group.Next != "" {
			m.step("", diagnosis.ParseStep("Next: "+group.Next))
		}
	}
	m.more(len(folded), "that were not seen")
}

func (m *markdown) step(lead string, step diagnosis.Step) {
	m.paragraph(lead + prose(step.Words()))
	if step.Command != "" {
		m.paragraph(codeBlock(strings.Repeat(" ", len(lead)), step.Command))
	}
}

func (m *markdown) titles(r *diagnosis.Report, lead string, findings []diagnosis.Finding) {
	var items []string
	shown := m.fitting(len(findings))
	for i := range findings[:shown] {
		f := &findings[i]
		items = append(items, fmt.Sprintf("- %s: %s %s", f.Severity, prose(titleOf(r, f)+describeCircumstances(f)), codeSpan(f.Code)))
	}
	if items != nil {
		m.paragraph(lead)
		m.paragraph(strings.Join(items, "\n"))
	}
	m.more(len(findings)-shown, "findings")
}

func through(path []string) string {
	if len(path) == 0 {
		return ""
	}
	return " through " + prose(strings.Join(path, " → "))
}
