package diagnosis

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// rootCausesFirst links each finding to the root cause that explains it. It returns the roots, the
// most telling first, each followed by its consequences; and the incidents that they make.
func rootCausesFirst(findings []*Finding, graph *causeGraph) ([]Finding, []Incident) {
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
	for _, f := range findings {
		root := f.root()
		if root == f {
			roots = append(roots, f)
			continue
		}
		f.CausedBy = Code(root.Code)
		root.consequences = append(root.consequences, f)
		root.takeBlameFor(f)
	}

	for _, root := range roots {
		root.dismissIfHarmless()
	}
	roots = joinClients(roots)
	for _, root := range roots {
		root.span = spanOf(root)
	}
	markPast(roots)
	latest := latestOfEach(roots)
	if len(latest) == 0 {
		return []Finding{}, nil
	}

	rank(latest)
	ordered := make([]Finding, 0, len(findings))
	for _, root := range latest {
		ordered = append(ordered, *root)
		for _, f := range root.consequences {
			ordered = append(ordered, *f)
		}
	}
	return ordered, describeIncidents(roots, latest[0])
}

func (f *Finding) dismissIfHarmless() {
	isHarm := func(consequence *Finding) bool { return consequence.Severity != Info && !consequence.ifHarmful }
	if !f.ifHarmful || slices.ContainsFunc(f.consequences, isHarm) {
		return
	}
	for _, member := range f.members() {
		member.Severity, member.Suspicion = Info, false
	}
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
		case f.role == facts.RoleClient:
			ownFindings[f.host] = append(ownFindings[f.host], f)
		default:
			shared = append(shared, f)
		}
	}

	for _, effect := range findings {
		if effect.role != facts.RoleClient {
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
	f.Severity, f.Suspicion = consequence.Severity, f.Suspicion && consequence.Suspicion
	if f.Confidence == Certain {
		f.Confidence = Likely
	}
}
