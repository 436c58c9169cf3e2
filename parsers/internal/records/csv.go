package records

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
)

// csvSeparator returns 0 unless the line is a header with a column for the message and one for the time or the host.
func csvSeparator(line []byte) rune {
	for _, separator := range ",;\t" {
		if !bytes.ContainsRune(line, separator) {
			continue
		}
		var has [fieldCount]bool
		for name := range strings.SplitSeq(string(line), string(separator)) {
			if strings.HasPrefix(name, " ") && strings.Contains(strings.TrimSpace(name), " ") {
				return 0 // This is prose.
			}
			if m := meaningOf(strings.Trim(name, " \"\r\n")); m.rank > 0 {
				has[m.field] = true
			}
		}
		if has[messageField] && (has[timeField] || has[hostField]) {
			return separator
		}
	}
	return 0
}

// readCSV reads to the end of the input. A row that does not fit the header is passed on as plain text.
func readCSV(r *lineReader, use func(Record)) error {
	if err := r.fetch(); err != nil {
		return err
	}
	rows := csv.NewReader(r)
	rows.Comma, rows.LazyQuotes, rows.FieldsPerRecord = csvSeparator(r.piece), true, -1
	rows.TrimLeadingSpace = bytes.Contains(r.piece, []byte{byte(rows.Comma), ' '}) && rows.Comma != '\t'
	linesBefore := r.number - 1
	header, err := rows.Read()
	if err != nil {
		return err
	}
	columns := make([]meaning, len(header))
	for i, name := range header {
		columns[i] = meaningOf(name)
	}
	labels := slices.Index(header, "labels") // Grafana's column with a JSON object
	for {
		r.inRecord = 0
		row, err := rows.Read()
		if err != nil {
			return err
		}
		line, _ := rows.FieldPos(0)
		line += linesBefore
		if len(row) != len(columns) {
			use(Record{Line: line, Message: strings.Join(row, string(rows.Comma)), Plain: true})
			continue
		}
		var d draft
		if labels >= 0 {
			_ = walkText(row[labels], &d, func(Record) {}) // A row is of use without its labels too.
		}
		for i, m := range columns {
			if m.rank > 0 {
				d.set(m, strings.Clone(row[i]), line) // A batch must not keep whole rows alive.
			}
		}
		d.emit(use)
	}
}
