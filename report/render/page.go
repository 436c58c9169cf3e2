package render

import (
	"strings"
	"unicode/utf8"
)

// style is the parameter of a terminal's colour sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "1;33"
	cyan   style = "36"
)

// page lays out terminal text. All text passes through Safe on its way in.
type page struct {
	Options
	text strings.Builder
}

func (p *page) paint(s style, text string) string {
	text = Safe(text)
	if !p.Colour || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// line writes painted pieces as one line.
func (p *page) line(painted ...string) {
	p.text.WriteString(strings.TrimRight(strings.Join(painted, ""), " ") + "\n")
}

// gap separates what follows from what came before, if anything did.
func (p *page) gap() {
	if p.text.Len() > 0 && !strings.HasSuffix(p.text.String(), "\n\n") {
		p.text.WriteByte('\n')
	}
}

// hang writes text after a painted lead that is indent columns wide, and wraps it under itself.
func (p *page) hang(lead string, indent int, s style, text string) {
	for _, row := range wrap(Safe(text), p.Width-indent) {
		p.line(lead, p.paint(s, row))
		lead = strings.Repeat(" ", indent)
	}
}

func (p *page) indented(indent int, s style, text string) {
	p.hang(strings.Repeat(" ", indent), indent, s, text)
}

func (p *page) fits(columns int) bool { return p.Width == 0 || columns <= p.Width }

func wrap(text string, limit int) []string {
	const narrowest = 20
	if limit < narrowest || width(text) <= limit {
		return []string{text}
	}
	var rows []string
	row := ""
	for word := range strings.FieldsSeq(text) {
		switch {
		case row == "":
			row = word
		case width(row)+1+width(word) <= limit:
			row += " " + word
		default:
			rows, row = append(rows, row), word
		}
	}
	return append(rows, row)
}

func width(text string) int { return utf8.RuneCountInString(text) }

func pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(0, columns-width(text)))
}
