package rules

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// Match is one match of a rule's pattern.
type Match struct {
	Line *parse.Line
	// Fresh says that neither the program's prompt nor another match came shortly before.
	Fresh bool

	text  string
	at    []int
	names *regexp.Regexp
}

// Keep returns a copy of a part of a line, cut to a length that is fit to be kept.
func Keep(text string) string {
	const longest = 200
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), longest)], "?"))
}

// Group returns what a group matched, fit to be kept.
func (m Match) Group(i int) string {
	if i < 0 || 2*i >= len(m.at) || m.at[2*i] < 0 {
		return ""
	}
	return Keep(m.text[m.at[2*i]:m.at[2*i+1]])
}

// Named is Group for a named group. It is empty if the pattern has none of that name.
func (m Match) Named(name string) string { return m.Group(m.names.SubexpIndex(name)) }

// Int reads a group as Number does.
func (m Match) Int(i int) int { return Number(m.Group(i)) }

// Count reads a group as a decimal counter.
func (m Match) Count(i int) uint64 {
	n, _ := strconv.ParseUint(m.Group(i), 10, 64)
	return n
}

// Float reads a group as a decimal fraction, and is 0 for anything else or for an absurd value.
func (m Match) Float(i int) float64 {
	const absurd = 1e12
	if f, err := strconv.ParseFloat(m.Group(i), 64); err == nil && f > 0 && f < absurd {
		return f
	}
	return 0
}

// Rest returns the text after the match.
func (m Match) Rest() string { return m.text[m.at[1]:] }

// Source quotes the line, with as much of its wrapped rest as the match took. Of a line that holds a whole
// flattened output it quotes only the match.
func (m Match) Source() facts.Source {
	const flattened = 200
	text := m.Line.Raw
	if len(text) > flattened {
		text = m.Group(0)
	} else if own := len(collapse(m.Line.Text)); m.at[1] > own {
		text += m.text[own:m.at[1]]
	}
	return parse.Quote(m.Line.Input, m.Line.Number, text)
}

// Number reads a decimal number, or a hexadecimal one after 0x. It is 0 for anything else.
func Number(text string) int {
	base := 10
	if digits, hex := strings.CutPrefix(text, "0x"); hex {
		text, base = digits, 16
	}
	n, err := strconv.ParseInt(text, base, 32)
	if err != nil {
		return 0
	}
	return int(n)
}

// Detach returns a match that stays valid after its line has passed.
func (m Match) Detach() Match {
	m.Line = new(*m.Line)
	return m
}
