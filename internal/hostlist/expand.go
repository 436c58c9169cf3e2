// Package hostlist reads and writes lists of hosts in the notation that ClusterShell, pdsh and Slurm
// share, such as node[01-12,15],login1.
package hostlist

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Most is the number of hosts that a list may stand for.
const Most = 200_000

const longestName = 253

var errTooMany = fmt.Errorf("it stands for more than %d hosts", Most)

// Expand returns the names in a list. Commas or white space separate its parts.
func Expand(list string) ([]string, error) {
	var names []string
	inBrackets := false
	separates := func(r rune) bool { return !inBrackets && strings.ContainsRune(", \t\r\n", r) }
	start := 0
	for i, r := range list + "," {
		if r == '[' || r == ']' {
			inBrackets = r == '['
		}
		if !separates(r) {
			continue
		}
		if part := list[start:i]; part != "" {
			more, err := expandPart(part, Most-len(names))
			if err != nil {
				return nil, fmt.Errorf("%.80q is no list of hosts: %w", part, err)
			}
			names = append(names, more...)
		}
		start = i + 1
	}
	if inBrackets {
		return nil, fmt.Errorf("%.80q is no list of hosts: a [ is not closed", list[start:])
	}
	return names, nil
}

// expandPart expands each pair of brackets in turn, as in rack[1-2]node[1-4].
func expandPart(part string, room int) ([]string, error) {
	names := []string{""}
	for part != "" {
		text, rest, bracket := strings.Cut(part, "[")
		if text != "" && !isPlain(text) {
			return nil, errors.New("a name has only letters, digits, dots, dashes, underscores and colons")
		}
		numbers := []string{""}
		if part = ""; bracket {
			var ranges string
			var err error
			ranges, part, _ = strings.Cut(rest, "]")
			if numbers, err = expandRanges(ranges); err != nil {
				return nil, err
			}
		}
		if len(numbers) > room/len(names) {
			return nil, errTooMany
		}
		longer := make([]string, 0, len(names)*len(numbers))
		for _, name := range names {
			for _, number := range numbers {
				if len(name)+len(text)+len(number) > longestName {
					return nil, errors.New("a name is too long")
				}
				longer = append(longer, name+text+number)
			}
		}
		names = longer
	}
	return names, nil
}

// expandRanges expands 01-03,07,10-20/5. The first number of a range sets its width.
func expandRanges(ranges string) ([]string, error) {
	var numbers []string
	for item := range strings.SplitSeq(ranges, ",") {
		span, by, hasStep := strings.Cut(item, "/")
		from, to, isRange := strings.Cut(span, "-")
		if !isRange {
			to = from
		}
		if !hasStep {
			by = "1"
		}
		first, err1 := strconv.ParseUint(from, 10, 32)
		last, err2 := strconv.ParseUint(to, 10, 32)
		step, err3 := strconv.ParseUint(by, 10, 32)
		if errors.Join(err1, err2, err3) != nil || last < first || step == 0 || len(from) > mostDigits {
			return nil, fmt.Errorf("%.40q is no range such as 01-12", item)
		}
		if (last-first)/step >= uint64(Most-len(numbers)) {
			return nil, errTooMany
		}
		for n := first; n <= last; n += step {
			numbers = append(numbers, padded(n, len(from)))
		}
	}
	return numbers, nil
}

func padded(n uint64, width int) string { return fmt.Sprintf("%0*d", width, n) }

// isPlain reports whether text is a host's name or address, or a piece of one.
func isPlain(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !isDigit(r) && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && !strings.ContainsRune(".-_:", r)
	})
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
