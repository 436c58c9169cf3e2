package diagnosis

// distance says how a cause leads to an effect.
type distance int

const (
	unrelated distance = iota
	indirect
	direct
)

// causeGraph answers which codes can cause a condition.
type causeGraph struct {
	links map[string][]Link
	known map[*Condition]map[string]distance
}

func newCauseGraph(links []Link) *causeGraph {
	g := &causeGraph{links: map[string][]Link{}, known: map[*Condition]map[string]distance{}}
	for _, link := range links {
		g.links[link.Effect] = append(g.links[link.Effect], link)
	}
	return g
}

func (g *causeGraph) causesOf(effect *Condition) map[string]distance {
	if causes, found := g.known[effect]; found {
		return causes
	}
	causes := map[string]distance{}
	add := func(code string, d distance) { causes[code] = max(causes[code], d) }
	for _, cause := range effect.CausedBy {
		add(cause.Code, direct)
		for code := range g.causesOf(cause) {
			add(code, indirect)
		}
	}
	for _, link := range g.links[effect.Code] {
		if link.FaultsOnly {
			add(link.Cause, indirect)
		} else {
			add(link.Cause, direct)
		}
	}
	g.known[effect] = causes
	return causes
}

// canCause reports whether the one finding is of a kind that explains the other.
func (g *causeGraph) canCause(cause, effect *Finding) bool {
	if cause.Code == effect.Code || cause.Severity == Info {
		return false
	}
	if cause.Suspicion && !effect.Suspicion && !heldDuring(cause, effect) {
		return false
	}
	if cause.past && !effect.past && effect.First.IsZero() {
		return false
	}
	// A symptom that is only a note says who suffers, whatever the fault.
	if c := effect.condition; c.Symptom && c.Severity == Info && cause.Severity == Fault && cause.Layer != Tool {
		return true
	}
	switch g.causesOf(effect.condition)[cause.Code] {
	case direct:
		return true
	case indirect:
		// A test program that was run wrongly breaks nothing but that test.
		return (cause.Severity == Fault || cause.Suspicion) && cause.Layer != Tool
	}
	return false
}
