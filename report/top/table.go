package top

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/render"
)

// tone is how a line is painted.
type tone int

const (
	plain tone = iota
	heading
	good
	doubtful
	bad
)

// line is safe for a terminal.
type line struct {
	text string
	tone tone
}

// kind says how a column is aligned, and which end of it may be cut.
type kind int

const (
	figure kind = iota
	word
	prose
	// pathName keeps its end, where the mounts of a kubelet differ.
	pathName
)

type column struct {
	title string
	kind  kind
}

// table makes only the rows that are shown, of what may be thousands.
type table struct {
	columns []column
	count   int
	row     func(i int) ([]string, tone)
	// focus is a row that must be among those shown.
	focus int
}

const (
	gap      = "  "
	ellipsis = ".."
)

// lines returns the heading and some of the rows. A width of 0 is no limit.
func (t *table) lines(rows, width int) []line {
	cells, tones := [][]string{nil}, []tone{heading}
	for _, c := range t.columns {
		cells[0] = append(cells[0], c.title)
	}
	first := max(0, t.focus+1-rows)
	for i := first; i < first+rows; i++ {
		row, look := t.row(i)
		for j := range row {
			row[j] = render.Safe(row[j])
		}
		cells, tones = append(cells, row), append(tones, look)
	}
	widths := t.widths(cells, width)
	lines := make([]line, len(cells))
	for i, row := range cells {
		var text []string
		for j, cell := range row {
			if widths[j] > 0 {
				text = append(text, fit(cell, widths[j], t.columns[j].kind))
			}
		}
		lines[i] = line{strings.TrimRight(strings.Join(text, gap), " "), tones[i]}
	}
	return lines
}

// widths leaves out the columns that are empty, and narrows the widest text until all fit.
func (t *table) widths(cells [][]string, limit int) []int {
	// leastFigure keeps columns from jumping as their numbers change.
	const leastFigure, leastText = 6, 6
	widths, total := make([]int, len(t.columns)), -len(gap)
	for j, c := range t.columns {
		if !slices.ContainsFunc(cells[1:], func(row []string) bool { return row[j] != "" }) {
			continue
		}
		for _, row := range cells {
			widths[j] = max(widths[j], uniseg.StringWidth(row[j]))
		}
		if c.kind == figure {
			widths[j] = max(widths[j], leastFigure)
		}
		total += widths[j] + len(gap)
	}
	for ; limit > 0 && total > limit; total-- {
		widest := -1
		for j, c := range t.columns {
			if c.kind >= prose && widths[j] > leastText && (widest < 0 || widths[j] > widths[widest]) {
				widest = j
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

// fit pads or cuts text to a width.
func fit(text string, width int, k kind) string {
	if uniseg.StringWidth(text) > width {
		text = cut(text, width, k == pathName)
	}
	padding := strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
	if k == figure {
		return padding + text
	}
	return text + padding
}

func cut(text string, width int, keepEnd bool) string {
	if keepEnd {
		text = uniseg.ReverseString(text)
	}
	kept, room := 0, width-len(ellipsis)
	for characters := uniseg.NewGraphemes(text); characters.Next() && characters.Width() <= room; {
		room -= characters.Width()
		_, kept = characters.Positions()
	}
	if keepEnd {
		return ellipsis + uniseg.ReverseString(text[:kept])
	}
	return text[:kept] + ellipsis
}

// share deals out the lines of a screen, a row to each table in turn. A table with no row takes no line.
func share(tables []table, lines int) []int {
	rows := make([]int, len(tables))
	for dealt := true; dealt; {
		dealt = false
		for i, t := range tables {
			cost := 1
			if rows[i] == 0 {
				cost++ // its heading
			}
			if rows[i] < t.count && cost <= lines {
				rows[i]++
				lines -= cost
				dealt = true
			}
		}
	}
	return rows
}
