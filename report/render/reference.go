package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/reference"
)

const variantLead = "Special case: "

// ReferenceText writes one finding in full, and several as a line each.
func ReferenceText(w io.Writer, book reference.Book, options Options) error {
	t := &textReport{page: page{Options: options}}
	if book.Notice != "" {
		t.indented(0, plain, book.Notice)
		t.gap()
	}
	if len(book.Findings) == 1 {
		t.entry(book.Findings[0])
	} else {
		t.index(book.Findings)
	}
	t.gap()
	isWholeBook := len(book.Findings) > 1 && len(book.Numbers) > 1
	for _, table := range book.Numbers {
		if isWholeBook {
			t.line(pad("explain "+table.Key+" NUMBER", 24), table.Title)
		} else {
			t.numbers(table)
		}
	}
	_, err := io.WriteString(w, strings.TrimRight(t.text.String(), "\n")+"\n")
	return err
}

func (t *textReport) index(findings []reference.Finding) {
	widest := 0
	for _, f := range findings {
		widest = max(widest, len(f.Code)+2)
	}
	for _, f := range findings {
		t.hang(t.paint(bold, pad(f.Code, widest)), widest, plain, f.Summary)
	}
}

func (t *textReport) entry(f reference.Finding) {
	t.line(t.paint(bold, f.Code), t.paint(faint, fmt.Sprintf("  (%s)", f.Severity)))
	t.indented(0, bold, f.Summary)
	t.indented(0, plain, f.Explanation)
	t.fix(f.Steps, 2)
	for _, v := range f.Variants {
		t.gap()
		t.indented(0, bold, variantLead+v.Summary)
		t.fix(v.Steps, 2)
	}
	if f.Runbook != "" {
		t.line("  Runbook: ", t.paint(cyan, f.Runbook))
	}
	if len(f.Messages) > 0 {
		t.gap()
		t.line(t.paint(bold, "In a log"))
	}
	for _, m := range f.Messages {
		for line := range strings.SplitSeq(m.Example, "\n") {
			t.line("  ", t.paint(faint, "| "+line))
		}
		if m.Meaning != "" {
			t.indented(4, plain, m.Meaning)
		}
	}
}

func (t *textReport) numbers(table codes.Table) {
	const indent = 8
	t.line(t.paint(bold, table.Title))
	for _, e := range table.Entries {
		t.hang(fmt.Sprintf("%*s  ", indent-2, table.Format(e.Number)), indent, plain, e.Name+": "+e.Text)
		if e.Cause != "" {
			t.indented(indent, faint, "Usually: "+e.Cause)
		}
	}
	t.gap()
}

// ReferenceMarkdown writes everything in full.
func ReferenceMarkdown(w io.Writer, book reference.Book, _ Options) error {
	m := &markdown{}
	m.paragraph("# Findings and numbers")
	m.paragraph("`nfsrdma-doctor explain -o markdown` writes this page from the records that the program judges by. " +
		"The severity is the usual one: a finding that recovered, or that a passing test outranks, counts for less.")
	m.paragraph(prose(book.Notice))
	for i, f := range book.Findings {
		if i == 0 || f.Layer != book.Findings[i-1].Layer {
			m.paragraph("## " + string(f.Layer))
		}
		m.entry(f)
	}
	for _, table := range book.Numbers {
		m.paragraph("## " + table.Title + " (`explain " + table.Key + "`)")
		var rows [][]string
		for _, e := range table.Entries {
			rows = append(rows, []string{table.Format(e.Number), e.Name, e.Text, e.Cause})
		}
		m.table([]string{"Number", "Name", "Meaning", "Usually"}, rows)
	}
	_, err := io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}

func (m *markdown) entry(f reference.Finding) {
	m.paragraph("### " + f.Code)
	m.paragraph(fmt.Sprintf("**%s** (%s). %s", prose(f.Summary), f.Severity, prose(f.Explanation)))
	m.briefSteps(f.Steps)
	for _, v := range f.Variants {
		m.paragraph("*" + prose(variantLead+v.Summary) + "*")
		m.briefSteps(v.Steps)
	}
	var examples []string
	for _, message := range f.Messages {
		if message.Meaning == "" {
			examples = append(examples, strings.Split(message.Example, "\n")...)
		}
	}
	m.paragraph(codeBlock("", examples...))
	for _, message := range f.Messages {
		if message.Meaning != "" {
			m.paragraph(prose(message.Meaning))
			m.paragraph(codeBlock("", strings.Split(message.Example, "\n")...))
		}
	}
}

// briefSteps gives each step one line.
func (m *markdown) briefSteps(steps []diagnosis.Step) {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = fmt.Sprintf("%d. %s", i+1, prose(step.Words()))
		if step.Command != "" {
			lines[i] += " " + codeSpan(step.Command)
		}
	}
	m.paragraph(strings.Join(lines, "\n"))
}

// ReferenceJSON writes everything in full, for programs.
func ReferenceJSON(w io.Writer, book reference.Book, _ Options) error { return writeJSON(w, book) }
