package diagnosis

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// enoughEvidence bounds the lines that one way of seeing adds to a finding.
const enoughEvidence = 12

// foldViews makes one finding of a fault that several checks saw. It expects the most telling first,
// and that one gives the title and the advice.
func foldViews(findings []*Finding) []*Finding {
	type place struct {
		code string
		host *facts.Host
	}
	byPlace, onServers := map[place][]*Finding{}, map[string][]*Finding{}
	for _, f := range findings {
		if f.role == facts.RoleServer && f.Severity != Info {
			onServers[f.Code] = append(onServers[f.Code], f)
		}
	}

	var kept []*Finding
	for _, f := range findings {
		here := place{f.Code, f.host}
		lead := leadOf(f, byPlace[here])
		if lead == nil && f.role != facts.RoleServer {
			// The server's own view leads, since it can see what its clients only infer.
			lead = leadOf(f, onServers[f.Code])
		}
		if lead != nil {
			lead.absorb(f)
			continue
		}
		byPlace[here] = append(byPlace[here], f)
		kept = append(kept, f)
	}
	return kept
}

// leadOf returns the finding to which f adds a view. One check's findings are separate faults.
func leadOf(f *Finding, candidates []*Finding) *Finding {
	if f.Severity == Info && !f.locates {
		return nil
	}
	for _, lead := range candidates {
		isOtherView := lead.check != f.check || lead.host != f.host
		if isOtherView && lead.Severity != Info && sameFault(lead, f) {
			return lead
		}
	}
	return nil
}

func (f *Finding) absorb(view *Finding) {
	const viewsQuoted, linesOfEach = 5, 4
	f.views = append(f.views, view)
	if len(f.views) <= viewsQuoted {
		lines := view.Evidence[:min(len(view.Evidence), linesOfEach)]
		if len(lines) == 0 {
			lines = []facts.Source{{Name: "also seen", Text: view.Title}}
		}
		f.addEvidence(lines, len(f.Evidence)+linesOfEach)
	}
	if view.Severity.weight() > f.Severity.weight() {
		f.Severity = view.Severity
	}
	f.Suspicion = f.Suspicion && view.Suspicion
	if view.host != f.host {
		if view.Host != "" && !slices.Contains(f.AlsoSeenOn, view.Host) {
			f.AlsoSeenOn = append(f.AlsoSeenOn, view.Host)
		}
		return
	}
	f.addRails(view)
	if view.locates && !f.locates {
		f.takePlaceFrom(view)
	}
	for _, target := range view.Targets {
		if len(f.Targets) > 0 && !slices.Contains(f.Targets, target) {
			f.Targets = append(f.Targets, target)
		}
	}
}

// takePlaceFrom keeps the title that it replaces as evidence.
func (f *Finding) takePlaceFrom(view *Finding) {
	f.Evidence = slices.Insert(f.Evidence, 0, facts.Source{Name: "also seen", Text: f.Title})
	f.Title, f.locates = view.Title, true
	if view.Severity != Info {
		f.Explanation, f.Steps, f.Fix = view.Explanation, view.Steps, view.Fix
	}
}

func (f *Finding) addEvidence(lines []facts.Source, most int) {
	for _, line := range lines {
		if len(f.Evidence) < most && !slices.Contains(f.Evidence, line) {
			f.Evidence = append(f.Evidence, line)
		}
	}
}
