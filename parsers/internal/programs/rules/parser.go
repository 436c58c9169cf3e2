package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

const (
	// patience is how many lines without a match end a program's output.
	patience = 12
	// longestCommand is the length above which a prompt's line may hold flattened output too.
	longestCommand = 80
)

type parser[S any] struct {
	grammar *Grammar[S]
	rules   []compiledRule[S]
	host    *facts.Host
	command *parse.Command
	// promptEnd is the number of the command's last line.
	promptEnd int

	state   S
	started bool
	// left counts down the patience.
	left int
	// ahead is how far the last match reached into wrapped lines that are still to come.
	ahead, aheadOf int
}

type hit[S any] struct {
	rule *compiledRule[S]
	at   []int
}

func (p *parser[S]) Feed(l *parse.Line) bool {
	switch {
	case l.Prompt:
		p.prompt(l)
	case l.Program == prefix.Kernel:
		p.left--
	case l.Text != "":
		text, own := collapse(l.Wrapped), len(collapse(l.Text))
		skip := 0
		if l.Number == p.aheadOf+1 {
			skip = p.ahead
		}
		reached := p.apply(l, text, p.find(text, skip, own))
		p.ahead, p.aheadOf = max(reached, skip)-own-1, l.Number+l.Joined
		p.left--
	}
	p.left = max(p.left, 0)
	return p.left > 0
}

func (p *parser[S]) Finish() {
	if p.started && p.grammar.End != nil {
		p.grammar.End(p.state)
	}
	var none S
	p.state, p.started = none, false
}

func (p *parser[S]) prompt(l *parse.Line) {
	if p.grammar.Silent != nil && p.started && p.grammar.Owns(p.command) && p.followsAtOnce(l) {
		p.grammar.Silent(p.state)
	}
	p.Finish()
	p.command, p.promptEnd, p.left = l.Command, l.Number+l.Joined, 0

	var text string
	var output []hit[S]
	if len(l.Text) > longestCommand {
		text = collapse(l.Text)
		output = p.find(text, 0, len(text))
		first := slices.IndexFunc(output, func(h hit[S]) bool { return !h.rule.Inside })
		if first < 0 || strings.ContainsAny(text[:output[first].at[0]], `"'|`) {
			output = nil // the words are the command's own, such as grep's pattern
		} else {
			output = output[first:]
			p.command = parse.NewCommand(text[:output[0].at[0]], l.Command.Source)
		}
	}
	if p.grammar.Owns(p.command) {
		p.start()
		p.left = patience
	}
	p.apply(l, text, output)
}

// followsAtOnce tells an empty output from a list of commands in a manual, whose prompts name no host.
func (p *parser[S]) followsAtOnce(next *parse.Line) bool {
	c := p.command
	return !c.Piped && !strings.Contains(c.Text, ">") && c.Source.Name == next.Input && p.promptEnd+1 == next.Number &&
		strings.Contains(c.Source.Text, "@") && strings.Contains(next.Raw, "@")
}

func (p *parser[S]) start() {
	if !p.started {
		p.state, p.started = p.grammar.Start(p.host, p.command), true
	}
}

// find returns the matches that start in text[from:to], from left to right.
func (p *parser[S]) find(text string, from, to int) []hit[S] {
	var hits []hit[S]
	for i := range p.rules {
		rule := &p.rules[i]
		if !slices.ContainsFunc(rule.Keys, func(key string) bool { return strings.Contains(text, key) }) {
			continue
		}
		for _, at := range rule.regexp().FindAllStringSubmatchIndex(text, -1) {
			if from <= at[0] && at[0] < to {
				hits = append(hits, hit[S]{rule, at})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b hit[S]) int { return cmp.Compare(a.at[0], b.at[0]) })
	return hits
}

// apply returns where the last match ended.
func (p *parser[S]) apply(l *parse.Line, text string, hits []hit[S]) (reached int) {
	for _, h := range hits {
		if h.at[0] < reached || h.rule.Inside && p.left == 0 {
			continue
		}
		p.start()
		if h.rule.Do != nil {
			h.rule.Do(p.state, Match{Line: l, Fresh: p.left == 0, text: text, at: h.at, names: h.rule.regexp()})
		}
		reached, p.left = h.at[1], patience+1
	}
	return reached
}

func collapse(text string) string {
	if !strings.Contains(text, "  ") && !strings.Contains(text, "\t") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}
