package diagnosis

import (
	"cmp"
	"slices"
	"time"
)

// clockSlack allows for a cause that is logged after its effects: firmware health is polled every
// few seconds, and two hosts' clocks differ.
const clockSlack = time.Minute

// rootCausesFirst links each finding to the root cause that explains it. It returns the roots, the
// most telling first, each followed by its consequences.
func rootCausesFirst(findings []*Finding) []Finding {
	slices.SortStableFunc(findings, moreTelling)
	causeOf := map[*Finding]*Finding{}
	rootOf := func(f *Finding) *Finding {
		for causeOf[f] != nil {
			f = causeOf[f]
		}
		return f
	}
	// A cluster's log has thousands of findings from a few checks.
	declaredCauses := map[*Check][]*Finding{}
	for _, effect := range findings {
		causes, known := declaredCauses[effect.check]
		if !known {
			causes = slices.DeleteFunc(slices.Clone(findings), func(cause *Finding) bool { return !declared(cause, effect.check) })
			declaredCauses[effect.check] = causes
		}
		for _, cause := range causes {
			if explains(cause, effect) && rootOf(cause) != effect {
				causeOf[effect] = cause
				break
			}
		}
	}

	// Only now, so that an accepted finding can still be named as the cause of real harm.
	for _, f := range findings {
		if f.Accepted != "" {
			f.Severity = Info
		}
	}

	var roots []*Finding
	consequences := map[*Finding][]*Finding{}
	for _, f := range findings {
		root := rootOf(f)
		if root == f {
			roots = append(roots, f)
			continue
		}
		f.CausedBy = Code(root.Code)
		consequences[root] = append(consequences[root], f)
		if f.Severity.weight() > root.Severity.weight() {
			// What was only a warning is now blamed for a fault, which is an inference.
			root.Severity = f.Severity
			if root.Confidence == Certain {
				root.Confidence = Likely
			}
		}
	}

	slices.SortStableFunc(roots, moreTelling)
	ordered := make([]Finding, 0, len(findings))
	for _, root := range roots {
		ordered = append(ordered, *root)
		for _, f := range consequences[root] {
			ordered = append(ordered, *f)
		}
	}
	return ordered
}

func explains(cause, effect *Finding) bool {
	return (!cause.Suspicion || effect.Suspicion) && sharePath(cause, effect) && !cameTooLate(cause, effect)
}

func declared(cause *Finding, effect *Check) bool {
	if cause.Code == effect.Code || cause.Severity == Info {
		return false
	}
	links := func(patterns []string, code string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			return pattern == code || (cause.Severity == Fault || cause.Suspicion) && matches(pattern, code)
		})
	}
	return links(effect.CausedBy, cause.Code) || links(cause.check.Explains, effect.Code)
}

// sharePath keeps one mount's trouble from explaining another's.
func sharePath(cause, effect *Finding) bool {
	if cause.host != effect.host || len(cause.Targets) == 0 || len(effect.Targets) == 0 {
		return true
	}
	return slices.ContainsFunc(cause.Targets, func(name string) bool { return slices.Contains(effect.Targets, name) })
}

func cameTooLate(cause, effect *Finding) bool {
	first := cause.First
	if cause.host != effect.host {
		first.Uptime = nil
	}
	late, known := first.Sub(effect.Last)
	return known && late > clockSlack
}

// moreTelling orders findings by their claim to be the verdict.
func moreTelling(a, b *Finding) int {
	earlier, _ := a.First.Sub(b.First)
	return cmp.Or(
		cmp.Compare(b.Severity.weight(), a.Severity.weight()),
		falseFirst(a.Suspicion, b.Suspicion),
		falseFirst(a.check.Symptom, b.check.Symptom),
		falseFirst(a.Confidence == Possible, b.Confidence == Possible),
		cmp.Compare(a.Layer.height(), b.Layer.height()),
		cmp.Compare(b.Confidence.weight(), a.Confidence.weight()),
		cmp.Compare(earlier, 0),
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
