package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/changes"
)

// ChangesJSON writes a comparison of two runs for programs.
func ChangesJSON(w io.Writer, c *changes.Comparison, _ Options) error { return writeJSON(w, c) }

// ChangesText writes a comparison of two runs for a person at a terminal.
func ChangesText(w io.Writer, c *changes.Comparison, options Options) error {
	t := &changesReport{textReport{page: page{Options: options}}}
	t.run("before  ", c.Before)
	t.run("after   ", c.After)
	t.gap()
	ofKind := func(kind changes.Kind) []changes.Change {
		return slices.DeleteFunc(slices.Clone(c.Changes), func(c changes.Change) bool { return c.Kind != kind })
	}
	t.values("Set-up, the likeliest to matter first", ofKind(changes.Setup))
	t.values("Speeds", ofKind(changes.Speed))
	t.findings(ofKind(changes.Finding))
	for _, note := range c.Notes {
		mark, indent := t.mark(diagnosis.Status(diagnosis.Info))
		t.hang(mark, indent, plain, note)
	}
	t.gap()
	t.indented(0, verdictStyle(c.Status), c.Summary)
	_, err := io.WriteString(w, t.text.String())
	return err
}

type changesReport struct{ textReport }

func (t *changesReport) run(lead string, r changes.Run) {
	parts := []string{r.Source}
	if r.Host != "" {
		parts = append(parts, r.Host)
	}
	if !r.Time.IsZero() {
		parts = append(parts, r.Time.Format("2006-01-02 15:04 MST"))
	}
	t.hang(t.paint(bold, lead), width(lead), plain, strings.Join(parts, ", ")+": "+headline(r.Verdict))
}

func (t *changesReport) values(title string, all []changes.Change) {
	if len(all) == 0 {
		return
	}
	t.line(t.paint(bold, title))
	arrow := " -> "
	if t.Marks {
		arrow = " → "
	}
	const widestAligned = 32
	subjectWidth := 0
	for _, c := range all {
		subjectWidth = max(subjectWidth, min(width(Safe(c.Subject())), widestAligned))
	}
	for _, c := range all {
		look, text := plain, c.Before+arrow+c.After
		if c.Worse {
			look = yellow
		}
		if c.Remark != "" {
			text += " (" + c.Remark + ")"
		}
		t.hang("  "+pad(Safe(c.Subject()), subjectWidth)+"  ", subjectWidth+4, look, text)
	}
	t.gap()
}

func (t *changesReport) findings(all []changes.Change) {
	if len(all) == 0 {
		return
	}
	t.line(t.paint(bold, "Findings"))
	for _, c := range all {
		state := "now a " + c.After
		switch {
		case c.Before == "":
			state = "new " + c.After
		case c.After == "":
			state = "gone"
		}
		const stateWidth = len("now a warning")
		look := verdictStyle(cmp.Or(diagnosis.Status(c.After), diagnosis.StatusOK))
		t.hang("  "+t.paint(look, pad(state, stateWidth))+"  ", stateWidth+4, plain,
			fmt.Sprintf("%s [%s]", c.Remark, c.What))
	}
	t.gap()
}
