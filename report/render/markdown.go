package render

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// markdownReport writes the report for a ticket, the verdict first.
func markdownReport(w io.Writer, r *diagnosis.Report, options Options) error {
	m := &markdown{}
	root, consequences, others := rootCause(r)
	m.paragraph("## " + headline(r.Verdict))
	m.paragraph(prose(r.Notice))
	if root == nil {
		for _, summary := range summaryLines(r) {
			m.step("", diagnosis.ParseStep(summary))
		}
	} else {
		m.finding(r, root)
	}
	m.titles(r, "It explains:", consequences)
	story := tellStory(r, options)
	m.story(story)
	if root != nil && len(r.Unseen) > 0 {
		m.paragraph("### " + unseenHeading)
	}
	m.unseen(r, options)

	m.paragraph("### The stack")
	for _, t := range r.Targets {
		m.paragraph(codeSpan(describeTarget(t)) + through(t.Path))
	}
	var rows [][]string
	for _, l := range r.Layers {
		rows = append(rows, []string{string(l.Layer), statusWord(l.Status), describeLayer(l)})
	}
	m.table([]string{"Layer", "State", "Seen"}, rows)
	m.routes(r)
	m.breakdowns(r, options)
	for _, table := range r.Tables {
		if !table.Detail || options.Verbose {
			m.paragraph("### " + prose(tableTitle(r, table)))
			m.table(table.Columns, table.Rows)
		}
	}

	if !options.Verbose {
		others = story.withoutPast(r, others)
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
	m.paragraph(prose(describeRun(r)))
	_, err := io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}

type markdown struct{ strings.Builder }

func (m *markdown) paragraph(text string) {
	if text != "" {
		m.WriteString(text + "\n\n")
	}
}

func (m *markdown) finding(r *diagnosis.Report, f *diagnosis.Finding) {
	m.paragraph(strings.TrimSpace("**" + prose(titleOf(r, f)) + "** " + codeSpan(f.Code) + " " + prose(describeCircumstances(f))))
	m.paragraph(prose(f.Explanation))
	var quoted []string
	for _, source := range foldEvidence(f.Evidence) {
		quoted = append(quoted, place(source)+": "+source.Text)
	}
	m.paragraph(codeBlock("", quoted...))
	for i, step := range f.Steps {
		m.step(fmt.Sprintf("%d. ", i+1), step)
	}
	if f.Runbook != "" {
		m.paragraph("[The site's runbook](<" + strings.NewReplacer("<", "%3C", ">", "%3E", `\`, "%5C").Replace(Safe(f.Runbook)) + ">)")
	}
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
	if rows != nil {
		m.table([]string{"Time", "Seen"}, rows)
	}
	var items []string
	for _, line := range s.Others {
		items = append(items, fmt.Sprintf("- %s, %s: %s %s", line.When, line.Status, prose(line.Text), codeSpan(line.Code)))
	}
	if items != nil {
		m.paragraph("### " + s.OthersHeading)
		m.paragraph(strings.Join(items, "\n"))
	}
	if s.HiddenOthers > 0 {
		m.paragraph(fmt.Sprintf("And %d more before these (`-v` shows all).", s.HiddenOthers))
	}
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
	if len(folded) > 0 {
		m.paragraph(fmt.Sprintf("And %d more that were not seen (`-v` shows all).", len(folded)))
	}
}

func (m *markdown) step(lead string, step diagnosis.Step) {
	m.paragraph(lead + prose(step.Words()))
	if step.Command != "" {
		m.paragraph(codeBlock(strings.Repeat(" ", len(lead)), step.Command))
	}
}

func (m *markdown) titles(r *diagnosis.Report, lead string, findings []diagnosis.Finding) {
	var items []string
	for i := range findings {
		f := &findings[i]
		items = append(items, fmt.Sprintf("- %s: %s %s", f.Severity, prose(titleOf(r, f)+describeCircumstances(f)), codeSpan(f.Code)))
	}
	if items != nil {
		m.paragraph(lead)
		m.paragraph(strings.Join(items, "\n"))
	}
}

func (m *markdown) table(columns []string, rows [][]string) {
	line := func(cells []string) string {
		text := "|"
		for _, cell := range cells {
			text += " " + prose(cell) + " |"
		}
		return text
	}
	lines := []string{line(columns), strings.Repeat("|---", len(columns)) + "|"}
	for _, row := range rows {
		lines = append(lines, line(row))
	}
	m.paragraph(strings.Join(lines, "\n"))
}

func through(path []string) string {
	if len(path) == 0 {
		return ""
	}
	return " through " + prose(strings.Join(path, " → "))
}

// prose keeps text from being read as Markdown or HTML. Trackers make links, mentions and references
// of bare words too, even escaped ones, so such a word becomes code.
func prose(text string) string {
	words := strings.Fields(Safe(text))
	for i, word := range words {
		lower := strings.ToLower(word)
		if strings.Contains(lower, "://") || strings.Contains(lower, "www.") || len(word) > 1 && strings.ContainsAny(word, "@#") {
			// The sentence's punctuation stays outside, and a bar ends a table's cell even in code.
			name := strings.TrimRight(word, ".,;")
			words[i] = codeSpan(strings.ReplaceAll(name, "|", "¦")) + word[len(name):]
			continue
		}
		words[i] = escapeMarkdown(word, i == 0)
	}
	return strings.Join(words, " ")
}

var listMarker = regexp.MustCompile(`^(\d+[.)]|[-+=#]+)$`)

func escapeMarkdown(word string, startsLine bool) string {
	var b strings.Builder
	for i, r := range word {
		insideWord := r == '_' && i > 0 && i < len(word)-1 && isAlphanumeric(word[i-1]) && isAlphanumeric(word[i+1])
		if !insideWord && strings.ContainsRune("\\`*_[]<>&|~$", r) || startsLine && i == len(word)-1 && listMarker.MatchString(word) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// fenceFor returns at least that many backticks, and more than text has in a row.
func fenceFor(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

func codeSpan(text string) string {
	text = Safe(text)
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codeBlock(indent string, lines ...string) string {
	if len(lines) == 0 {
		return ""
	}
	text := ""
	for _, line := range lines {
		text += indent + Safe(line) + "\n"
	}
	fence := indent + fenceFor(text, 3)
	return fence + "\n" + text + fence
}
