package diagnosis

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// rootCausesFirst links each finding to the root cause that explains it. It returns the roots, the
// most telling first, each followed by its consequences.
func rootCausesFirst(findings []*Finding, graph *causeGraph) []Finding {
	rank(findings)
	findings = foldViews(findings)
	rank(findings)
	linkCauses(findings, graph)

	// Only now, so that an accepted finding can still be named as the cause of real harm.
	for _, f := range findings {
		if f.Accepted != "" {
			f.Severity = Info
		}
	}

	var roots []*Finding
	consequences := map[*Finding][]*Finding{}
	for _, f := range findings {
		root := f.root()
		if root == f {
			roots = append(roots, f)
			continue
		}
		f.CausedBy = Code(root.Code)
		consequences[root] = append(consequences[root], f)
		root.takeBlameFor(f)
	}

	rank(roots)
	ordered := make([]Finding, 0, len(findings))
	for _, root := range roots {
		ordered = append(ordered, *root)
		for _, f := range consequences[root] {
			ordered = append(ordered, *f)
		}
	}
	return ordered
}

// linkCauses gives each finding the most telling cause that is in its scope.
func linkCauses(findings []*Finding, graph *causeGraph) {
	// A cluster has thousands of clients, and none explains another, so each is offered only its own findings
	// and those of the hosts that are not clients.
	var shared []*Finding
	ownFindings := map[*facts.Host][]*Finding{}
	for i, f := range findings {
		f.position = i
		switch {
		case f.Severity == Info:
		case isOnlyClient(f.host):
			ownFindings[f.host] = append(ownFindings[f.host], f)
		default:
			shared = append(shared, f)
		}
	}

	for _, effect := range findings {
		if !isOnlyClient(effect.host) {
			effect.offer(findings, graph)
			continue
		}
		effect.offer(shared, graph)
		effect.offer(ownFindings[effect.host], graph)
	}
}

// offer takes the first of the candidates that explains f, unless f has a more telling cause already.
func (f *Finding) offer(candidates []*Finding, graph *causeGraph) {
	for _, cause := range candidates {
		if f.cause != nil && f.cause.position < cause.position {
			return
		}
		// A site's links can close a circle, which the last test cuts.
		if cause.explains(f, graph) && cause.root() != f {
			f.cause = cause
			return
		}
	}
}

// explains asks every view of the cause, since each knows its own part of the scope.
func (f *Finding) explains(effect *Finding, graph *causeGraph) bool {
	if !graph.canCause(f, effect) {
		return false
	}
	reachesEffect := func(view *Finding) bool { return reaches(view, effect) }
	return reachesEffect(f) || slices.ContainsFunc(f.views, reachesEffect)
}

func (f *Finding) root() *Finding {
	for f.cause != nil {
		f = f.cause
	}
	return f
}

// takeBlameFor makes a warning as severe as the fault that it explains, which is an inference.
func (f *Finding) takeBlameFor(consequence *Finding) {
	if consequence.Severity.weight() <= f.Severity.weight() {
		return
	}
	f.Severity = consequence.Severity
	if f.Confidence == Certain {
		f.Confidence = Likely
	}
}
