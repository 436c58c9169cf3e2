// Package rules makes a parser of a table of patterns. The patterns are tried anywhere in a line whose
// blanks have been collapsed, and act in the order of their matches, so that output reads the same
// when it has lost its indentation, was wrapped or flattened onto one line, or stands in prose.
package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// Grammar describes the output of a program. S is what its parser remembers within one command's output.
type Grammar[S any] struct {
	Name string
	// Commands are the programs that print it. Owns, if set, decides in their place.
	Commands []string
	Owns     func(*parse.Command) bool
	// Start is called at the program's prompt, or else at the first match after another prompt.
	Start func(*facts.Host, *parse.Command) S
	Rules []Rule[S]
	// Silent is called when the program printed nothing at all, and End at the end of its output.
	Silent, End func(S)
}

// Rule acts on each match of a pattern. Of two matches that overlap, the earlier one counts, and of
// two that start together, that of the earlier rule.
type Rule[S any] struct {
	// Pattern is a regular expression with single blanks.
	Pattern string
	// Keys are literals of which each match holds one. They default to the start of the pattern.
	Keys []string
	// Wakes replaces Keys as the words to search a large log for, where those are common in logs. Its blanks are not
	// collapsed.
	Wakes []string
	// Inside marks a pattern that means something only shortly after the prompt or another match.
	Inside bool
	// Do may be nil, for text that only shows that the output goes on, or that no later rule should see.
	Do func(S, Match)
}

// Anywhere, as a rule's Keys, has its pattern tried on every line that the parser sees.
var Anywhere = []string{""}

type compiledRule[S any] struct {
	Rule[S]
	regexp func() *regexp.Regexp
}

// Format returns the grammar as the parsers' stream takes it.
func (g Grammar[S]) Format() parse.Format {
	format := parse.Format{Name: g.Name, Commands: g.Commands}
	compiled := make([]compiledRule[S], len(g.Rules))
	for i, rule := range g.Rules {
		if rule.Keys == nil {
			rule.Keys = []string{literalStart(rule.Pattern)}
		}
		switch {
		case rule.Wakes != nil:
			format.Keywords = append(format.Keywords, rule.Wakes...)
		case !rule.Inside:
			format.Keywords = append(format.Keywords, rule.Keys...)
		}
		compiled[i] = compiledRule[S]{rule, lazy.Regexp(rule.Pattern)}
	}
	slices.Sort(format.Keywords)
	format.Keywords = slices.Compact(format.Keywords)
	if g.Owns == nil {
		g.Owns = func(c *parse.Command) bool { return slices.Contains(g.Commands, c.Program) }
	}
	format.New = func(host *facts.Host) parse.Parser {
		return &parser[S]{grammar: &g, rules: compiled, host: host, command: &parse.Command{}}
	}
	return format
}

func literalStart(pattern string) string {
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "^"), `\b`)
	end := strings.IndexAny(pattern, `\.+*?()|[{^$`)
	switch {
	case end < 0:
		end = len(pattern)
	case end > 0 && strings.IndexByte("*?{", pattern[end]) >= 0:
		end--
	}
	return strings.TrimSpace(pattern[:end])
}
