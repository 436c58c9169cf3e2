package yamlfile

import (
	"strings"
	"testing"
)

func TestOnlyTheFirstMistakesAreListed(t *testing.T) {
	const entries = 5000
	f := File{Name: "site.yaml", Text: []byte(strings.Repeat("- seven\n", entries))}
	for i := range entries {
		f.Mistake(Path{i}, "wrong")
	}
	for _, err := range []error{f.Err(), f.Decode(new([]int))} {
		lines := strings.Split(err.Error(), "\n")
		if len(lines) != 21 || !strings.HasPrefix(lines[19], "site.yaml:20:") || !strings.Contains(lines[20], "4980") {
			t.Errorf("got %d lines, and last %q", len(lines), lines[len(lines)-1])
		}
	}
}
