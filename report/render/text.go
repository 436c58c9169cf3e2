package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// A brief report fits one screen, so it cuts each list to this many entries.
const few = 4

// Text writes the report for a person at a terminal, the verdict last.
func Text(w io.Writer, r *diagnosis.Report, options Options) error {
	t := &textReport{page: page{Options: options}, report: r}
	if r.Notice != "" {
		t.indented(0, bold, r.Notice)
		t.gap()
	}
	if isLive(r) {
		t.indented(0, faint, describeRun(r))
	}
	t.targets()
	t.layers()
	t.routes()
	t.breakdowns()
	t.tables()
	t.traces()
	root, consequences, others := rootCause(r)
	story := tellStory(r, options, timelineOnScreen)
	if !options.Verbose {
		others = story.withoutTold(r, others)
	}
	t.otherFindings(others)
	t.story(story)
	if root != nil && len(r.Unseen) > 0 {
		t.line(t.paint(bold, unseenHeading))
		t.unseen()
		t.gap()
	}
	t.verdict(root, consequences)
	_, err := io.WriteString(w, t.text.String())
	return err
}

type textReport struct {
	page
	report *diagnosis.Report
}

// mark returns the painted sign of a status, with the space after it, and its width.
func (t *textReport) mark(status diagnosis.Status) (string, int) {
	look, known := map[diagnosis.Status]struct {
		style      style
		sign, word string
	}{
		diagnosis.StatusOK:               {green, "✓", "ok"},
		diagnosis.StatusWarning:          {yellow, "!", "WARN"},
		diagnosis.StatusFault:            {red, "✗", "FAULT"},
		diagnosis.StatusUnknown:          {yellow, "?", "?"},
		diagnosis.Status(diagnosis.Info): {cyan, "i", "note"},
	}[status]
	if !known {
		look.style, look.sign, look.word = faint, "-", "-"
	}
	if t.Marks {
		return t.paint(look.style, look.sign) + " ", 2
	}
	return t.paint(look.style, pad(look.word, 6)), 6
}

// brief returns how many of count entries to show.
func (o Options) brief(count int) int {
	if o.Verbose || count <= few+1 {
		return count
	}
	return few
}

func (t *textReport) more(indent, hidden int, what string) {
	if hidden > 0 {
		t.indented(indent, faint, fmt.Sprintf("and %d more %s (-v shows all)", hidden, what))
	}
}

func (t *textReport) targets() {
	all := t.report.Targets
	shown := t.brief(len(all))
	arrow := " -> "
	if t.Marks {
		arrow = " → "
	}
	for i, target := range all[:shown] {
		t.line(t.paint(bold, describeTarget(target)))
		if len(target.Path) > 0 && (i+1 == shown || !slices.Equal(target.Path, all[i+1].Path)) {
			t.hang("path     ", 9, plain, strings.Join(target.Path, arrow))
			paths := t.brief(len(target.OtherPaths))
			for _, path := range target.OtherPaths[:paths] {
				t.hang("path     ", 9, plain, strings.Join(path, arrow))
			}
			t.more(9, len(target.OtherPaths)-paths, "paths")
		}
	}
	t.more(0, len(all)-shown, "mounts")
	t.gap()
}

func (t *textReport) layers() {
	const nameWidth = 10
	layers := t.report.Layers
	for i := 0; i < len(layers); i++ {
		l, name := layers[i], string(layers[i].Layer)
		// Neighbours that were skipped for one reason share a line.
		for !t.Verbose && l.Status == diagnosis.StatusSkipped && i+1 < len(layers) &&
			layers[i+1].Status == l.Status && layers[i+1].Reason == l.Reason {
			i++
			name += ", " + string(layers[i].Layer)
		}
		mark, markWidth := t.mark(l.Status)
		look := plain
		if l.Status == diagnosis.StatusSkipped {
			look = faint
		}
		if name != string(l.Layer) {
			t.hang(mark, markWidth, look, name+": "+describeLayer(t.report, l))
			continue
		}
		t.hang(mark+t.paint(look, pad(name, nameWidth)), markWidth+nameWidth, look, describeLayer(t.report, l))
		if t.Verbose {
			t.checks(l.Layer, markWidth+2)
		}
	}
	t.gap()
}

func (t *textReport) checks(layer diagnosis.Layer, indent int) {
	for _, c := range t.report.Checks {
		if c.Layer == layer {
			mark, markWidth := t.mark(c.Status)
			t.hang(strings.Repeat(" ", indent)+mark, indent+markWidth, faint, describeCheck(c))
		}
	}
}

func (t *textReport) tables() {
	for _, table := range t.report.Tables {
		if table.Detail && !t.Verbose {
			continue
		}
		t.indented(0, bold, tableTitle(t.report, table))
		t.grid(table.Columns, table.Rows)
		t.gap()
	}
}

func (p *page) grid(columns []string, rows [][]string) {
	var widths []int
	rows = append([][]string{columns}, rows...)
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], width(Safe(cell)))
		}
	}
	look := faint
	for _, row := range rows {
		text := ""
		for i, cell := range row {
			text += "  " + pad(Safe(cell), widths[i])
		}
		if len(row) > 0 {
			p.line(p.paint(look, strings.TrimRight(text, " ")))
		}
		look = plain
	}
}
