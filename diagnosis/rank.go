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
		FalseFirst(a.Severity == Info, b.Severity == Info),
		FalseFirst(a.past, b.past),
		cmp.Compare(b.Severity.weight(), a.Severity.weight()),
		FalseFirst(a.Suspicion, b.Suspicion),
		FalseFirst(a.ofOneClient, b.ofOneClient),
		FalseFirst(a.Symptom, b.Symptom),
		FalseFirst(a.Confidence == Possible, b.Confidence == Possible),
		cmp.Compare(a.Layer.height(), b.Layer.height()),
		cmp.Compare(b.Confidence.weight(), a.Confidence.weight()),
		cmp.Compare(earlier, 0),
	)
}

func byNames(a, b *Finding) int {
	return cmp.Or(
		strings.Compare(a.condition.DeclaredCode(), b.condition.DeclaredCode()),
		// Of two views of one fault, a test of the mount says more than a message about the whole host.
		FalseFirst(len(a.Targets) == 0, len(b.Targets) == 0),
		strings.Compare(a.Host, b.Host),
		strings.Compare(a.Title, b.Title),
		strings.Compare(string(a.Side), string(b.Side)),
		compareMoments(a.First, b.First),
	)
}

// FalseFirst orders two truth values, for sorting.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
