package render

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// foldEvidence quotes a line of a log once, however often and wherever it stands. Two files that
// merely hold the same value stay apart.
func foldEvidence(sources []facts.Source) (folded []facts.Source) {
	places := map[facts.Source]int{}
	var counts []int
	for _, source := range sources {
		key := source
		if source.Line > 0 {
			key = facts.Source{Line: 1, Text: source.Text}
		}
		at, known := places[key]
		if !known {
			at = len(folded)
			places[key], folded, counts = at, append(folded, source), append(counts, 0)
		}
		if source != folded[at] {
			counts[at]++
		}
	}
	for i, count := range counts {
		if count > 0 {
			folded[i].Text += " (and " + units.Plural(count, "identical line") + ")"
		}
	}
	return folded
}
