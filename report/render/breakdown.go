package render

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// breakdownPicture is a breakdown with a bar for each stage. The bars follow each other as the stages do.
type breakdownPicture struct {
	Title, Summary string
	Rows           []stageRow
}

type stageRow struct {
	diagnosis.Stage
	Time string
	// At and Width are in percent of the whole call.
	At, Width float64
}

// drawBreakdowns puts the slow ones first, and keeps to that many.
func drawBreakdowns(r *diagnosis.Report, most int) []breakdownPicture {
	var slow, others []breakdownPicture
	for _, b := range r.Breakdowns {
		picture := drawBreakdown(b)
		if b.Host != r.Host {
			picture.Title = b.Host + ": " + b.Title
		}
		if b.IsSlow() {
			slow = append(slow, picture)
		} else {
			others = append(others, picture)
		}
	}
	return slices.Concat(slow, others)[:min(len(r.Breakdowns), most)]
}

func drawBreakdown(b diagnosis.Breakdown) breakdownPicture {
	var whole, before float64
	for _, stage := range b.Stages {
		if stage.Seconds != nil {
			whole += *stage.Seconds
		}
	}
	picture := breakdownPicture{Title: b.Title, Summary: b.Summary}
	for _, stage := range b.Stages {
		row := stageRow{Stage: stage, Time: "-"}
		if seconds := stage.Seconds; seconds != nil {
			row.Time = units.Duration(units.Seconds(*seconds))
			row.At, row.Width = percent(before, whole), percent(*seconds, whole)
			before += *seconds
		}
		picture.Rows = append(picture.Rows, row)
	}
	return picture
}

// shownBreakdowns keeps a brief report to one. Beside a fault, the speed of what still works is of no interest.
func shownBreakdowns(r *diagnosis.Report, options Options) []breakdownPicture {
	switch {
	case options.Verbose:
		return drawBreakdowns(r, len(r.Breakdowns))
	case r.Verdict.Status == diagnosis.StatusFault:
		return nil
	}
	return drawBreakdowns(r, 1)
}

func (t *textReport) breakdowns() {
	const nameWidth, timeWidth = 15, 8
	for _, b := range shownBreakdowns(t.report, t.Options) {
		t.indented(0, bold, b.Title)
		for _, row := range b.Rows {
			look := map[diagnosis.Status]style{
				diagnosis.StatusWarning: yellow, diagnosis.StatusSkipped: faint,
			}[row.Status]
			lead := "  "
			if row.Status == diagnosis.StatusWarning {
				lead = "! "
			}
			lead += pad(row.Name, nameWidth) + strings.Repeat(" ", max(timeWidth-width(row.Time), 0)) + row.Time + "  "
			t.hang(t.paint(look, lead), width(lead), plain, row.Detail)
		}
		if b.Summary != "" {
			t.indented(2, plain, b.Summary)
		}
		t.gap()
	}
}

func (m *markdown) breakdowns(r *diagnosis.Report, options Options) {
	for _, b := range shownBreakdowns(r, options) {
		m.paragraph("### " + prose(b.Title))
		var rows [][]string
		for _, row := range b.Rows {
			if row.Status == diagnosis.StatusWarning {
				row.Name += " (slow)"
			}
			rows = append(rows, []string{row.Name, row.Time, row.Detail})
		}
		m.table([]string{"Stage", "Time", "Seen"}, rows)
		m.paragraph(prose(b.Summary))
	}
}
