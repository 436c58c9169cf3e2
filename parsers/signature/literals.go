package signature

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/keyword"
)

// mostLiterals keeps a pattern's alternatives from multiplying without bound.
const mostLiterals = 64

// requiredLiterals returns strings of which every match contains one, as long as it can find them.
func requiredLiterals(re *syntax.Regexp) []string {
	if all := spellings(re); all != nil {
		return all
	}
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return requiredLiterals(re.Sub[0])
	case syntax.OpAlternate:
		return union(re.Sub, requiredLiterals)
	case syntax.OpConcat:
		return requiredInSequence(re.Sub)
	}
	return nil
}

func requiredInSequence(parts []*syntax.Regexp) []string {
	var best []string
	consider := func(literals []string) {
		if worth(literals) >= max(worth(best), 1) {
			best = literals
		}
	}
	run := []string{""}
	for _, part := range parts {
		own := spellings(part)
		if own == nil {
			consider(product(run, beginnings(part)))
			consider(requiredLiterals(part))
			run = []string{""}
			continue
		}
		if run = product(run, own); run == nil {
			run = own
		}
		consider(own)
		consider(run)
	}
	return best
}

// beginnings returns strings of which one starts every match. The parser of patterns pulls a
// common start out of alternatives, and this puts it back.
func beginnings(re *syntax.Regexp) []string {
	if all := spellings(re); all != nil {
		return all
	}
	switch re.Op {
	case syntax.OpCapture:
		return beginnings(re.Sub[0])
	case syntax.OpAlternate:
		return union(re.Sub, beginnings)
	case syntax.OpConcat:
		run := []string{""}
		for _, part := range re.Sub {
			longer := product(run, beginnings(part))
			if longer == nil {
				break
			}
			if run = longer; spellings(part) == nil {
				break
			}
		}
		return run
	}
	return []string{""}
}

// worth prefers literals that other lines do not have, and few of them once they are rare enough.
func worth(literals []string) int {
	if shortest(literals) < keyword.Shortest {
		return 0
	}
	distinct := 8
	for _, literal := range literals {
		distinct = min(distinct, keyword.Distinct(literal))
	}
	return (distinct+1)*2*mostLiterals - len(literals)
}

func shortest(literals []string) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}

// spellings returns every string that the pattern matches, or nil if there are too many.
func spellings(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			return []string{string(re.Rune)}
		}
		if len(re.Rune) == 1 { // This is how [Aa] is parsed.
			return slices.Compact([]string{strings.ToUpper(string(re.Rune)), strings.ToLower(string(re.Rune))})
		}
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpBeginText, syntax.OpEndText:
		return []string{""}
	case syntax.OpCharClass:
		return members(re.Rune)
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpQuest:
		if some := spellings(re.Sub[0]); some != nil {
			return append(some, "")
		}
	case syntax.OpAlternate:
		return union(re.Sub, spellings)
	case syntax.OpConcat:
		all := []string{""}
		for _, part := range re.Sub {
			if all = product(all, spellings(part)); all == nil {
				return nil
			}
		}
		return all
	}
	return nil
}

func members(ranges []rune) []string {
	const few = 4
	var all []string
	for i := 0; i < len(ranges); i += 2 {
		for r := ranges[i]; r <= ranges[i+1]; r++ {
			if all = append(all, string(r)); len(all) > few {
				return nil
			}
		}
	}
	return all
}

func union(parts []*syntax.Regexp, literalsOf func(*syntax.Regexp) []string) []string {
	var all []string
	for _, part := range parts {
		some := literalsOf(part)
		if all = append(all, some...); some == nil || len(all) > mostLiterals {
			return nil
		}
	}
	return all
}

func product(heads, tails []string) []string {
	if len(heads)*len(tails) > mostLiterals {
		return nil
	}
	var all []string
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, head+tail)
		}
	}
	return all
}
