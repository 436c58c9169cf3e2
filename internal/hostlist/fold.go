package hostlist

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// mostDigits keeps a number within 32 bits. A longer one is part of the name.
const mostDigits = 9

// Fold writes names as a short list. One that no host could have is quoted, so that it can pass
// neither for a range nor for shell syntax.
func Fold(names []string) string {
	var parts []string
	// Of node01-ib0 and node02-ib0 the first number should be folded, and of r1n1 and r1n2 the
	// last. Each name joins the largest family that it could belong to.
	names = slices.Compact(slices.SortedFunc(slices.Values(names), Compare))
	sizes := map[family]int{}
	for _, name := range names {
		for _, f := range familiesOf(name) {
			sizes[f]++
		}
	}
	var order []family
	numbers := map[family][]string{}
	for _, name := range names {
		best := family{before: name, alone: true}
		for _, f := range familiesOf(name) {
			if sizes[f] >= sizes[best] {
				best = f
			}
		}
		if numbers[best] == nil {
			order = append(order, best)
		}
		numbers[best] = append(numbers[best], name[len(best.before):len(name)-len(best.after)])
	}
	for _, f := range order {
		switch name := f.before + numbers[f][0] + f.after; {
		case len(numbers[f]) > 1:
			parts = append(parts, f.before+"["+foldNumbers(numbers[f])+"]"+f.after)
		case strings.Contains(name, ",") && diagnosis.Shell(name) == name:
			parts = append(parts, "'"+name+"'")
		default:
			parts = append(parts, diagnosis.Shell(name))
		}
	}
	return strings.Join(parts, ",")
}

// family is what names have in common that differ in one number.
type family struct {
	before, after string
	// alone marks a name with no number, which keeps login apart from login1 and login2.
	alone bool
}

func familiesOf(name string) []family {
	if !isPlain(name) || len(name) > longestName {
		return nil
	}
	var families []family
	for at := 0; at < len(name); {
		piece := firstPiece(name[at:])
		if isDigit(rune(piece[0])) && len(piece) <= mostDigits {
			families = append(families, family{before: name[:at], after: name[at+len(piece):]})
		}
		at += len(piece)
	}
	return families
}

func foldNumbers(numbers []string) string {
	var ranges []string
	for len(numbers) > 0 {
		first, _ := strconv.ParseUint(numbers[0], 10, 32)
		run := 1
		for run < len(numbers) && numbers[run] == padded(first+uint64(run), len(numbers[0])) {
			run++
		}
		if run == 1 {
			ranges = append(ranges, numbers[0])
		} else {
			ranges = append(ranges, numbers[0]+"-"+numbers[run-1])
		}
		numbers = numbers[run:]
	}
	return strings.Join(ranges, ",")
}

// Compare orders names as people count: node9 comes before node10.
func Compare(a, b string) int {
	for a != "" && b != "" {
		x, y := firstPiece(a), firstPiece(b)
		order := strings.Compare(x, y)
		if isDigit(rune(x[0])) && isDigit(rune(y[0])) {
			order = cmp.Or(cmp.Compare(len(x), len(y)), order)
		}
		if order != 0 {
			return order
		}
		a, b = a[len(x):], b[len(y):]
	}
	return cmp.Compare(len(a), len(b))
}

// firstPiece returns the digits that text starts with, or else all before its first digit.
func firstPiece(text string) string {
	end := 1
	for end < len(text) && isDigit(rune(text[end])) == isDigit(rune(text[0])) {
		end++
	}
	return text[:end]
}
