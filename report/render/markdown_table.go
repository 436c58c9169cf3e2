package render

import (
	"fmt"
	"slices"
	"strings"
)

// items writes a list of labels and values, without those that are empty.
func (m *markdown) items(pairs [][2]string) {
	var lines []string
	for _, pair := range pairs {
		if label, value := pair[0], pair[1]; value != "" {
			lines = append(lines, "- "+label+": "+prose(value))
		}
	}
	m.paragraph(strings.Join(lines, "\n"))
}

// titledTable leaves out the columns that are empty, and with no rows the title too.
func (m *markdown) titledTable(title string, columns []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	for i := range slices.Backward(columns) {
		if slices.ContainsFunc(rows, func(row []string) bool { return row[i] != "" }) {
			continue
		}
		columns = slices.Delete(columns, i, i+1)
		for j, row := range rows {
			rows[j] = slices.Delete(row, i, i+1)
		}
	}
	m.paragraph("#### " + title)
	m.table(columns, rows)
}

// table keeps both ends of a long one, as a test that rises in size fails in its last rows.
func (m *markdown) table(columns []string, rows [][]string) {
	const tail = 3
	if hidden := len(rows) - m.fitting(len(rows)); hidden > 0 {
		gap := make([]string, len(columns))
		gap[0] = fmt.Sprintf("%d more rows (-v shows all)", hidden)
		rows = slices.Concat(rows[:mostRows-tail], [][]string{gap}, rows[len(rows)-tail:])
	}
	m.wholeTable(columns, rows)
}

func (m *markdown) wholeTable(columns []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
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

// foldAlike joins the rows that differ only in their first cell.
func (m *markdown) foldAlike(rows [][]string) (folded [][]string) {
	var names [][]string
	places := map[string]int{}
	for _, row := range rows {
		key := strings.Join(row[1:], "\n")
		at, isKnown := places[key]
		if !isKnown {
			at = len(folded)
			places[key], folded, names = at, append(folded, row), append(names, nil)
		}
		names[at] = append(names[at], row[0])
	}
	for i, row := range folded {
		row[0] = m.joinFew(names[i], ", ")
	}
	return folded
}

// joinFew keeps a cell short on a host with many mounts or ports.
func (m *markdown) joinFew(items []string, separator string) string {
	shown := m.brief(len(items))
	text := strings.Join(items[:shown], separator)
	if shown < len(items) {
		text += fmt.Sprintf("%sand %d more", separator, len(items)-shown)
	}
	return text
}
