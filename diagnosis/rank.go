package diagnosis

import (
	"cmp"
	"slices"
	"strings"
)

// rank sorts findings by their claim to be the verdict. The order in which they came has no part in it.
func rank(findings []*Finding) {
	// Times can be compared only where two findings share a clock, so the names settle the order first.
	slices.SortFunc(findings, byNames)
	slices.SortStableFunc(findings, moreTelling)
}

func moreTelling(a, b *Finding) int {
	earlier, _ := a.First.Sub(b.First)
	return cmp.Or(
		falseFirst(a.Severity == Info, b.Severity == Info),
		falseFirst(a.past, b.past),
		cmp.Compare(b.Severity.weight(), a.Severity.weight()),
		falseFirst(a.Suspicion, b.Suspicion),
		falseFirst(a.ofOneClient, b.ofOneClient),
		falseFirst(a.Symptom, b.Symptom),
		falseFirst(a.Confidence == Possible, b.Confidence == Possible),
		cmp.Compare(a.Layer.height(), b.Layer.height()),
		cmp.Compare(b.Confidence.weight(), a.Confidence.weight()),
		cmp.Compare(earlier, 0),
	)
}

func byNames(a, b *Finding) int {
	return cmp.Or(
		strings.Compare(a.condition.DeclaredCode(), b.condition.DeclaredCode()),
		// Of two views of one fault, a test of the mount says more than a message about the whole host.
		falseFirst(len(a.Targets) == 0, len(b.Targets) == 0),
		strings.Compare(a.Host, b.Host),
		strings.Compare(a.Title, b.Title),
		strings.Compare(string(a.Side), string(b.Side)),
		compareMoments(a.First, b.First),
	)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
