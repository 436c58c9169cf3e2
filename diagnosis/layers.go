package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// summariseLayer expects the findings in the order of rootCausesFirst.
func summariseLayer(layer Layer, findings []Finding, t *tally, hosts []*facts.Host) LayerResult {
	notes := t.notes
	result := LayerResult{
		Layer:   layer,
		Status:  StatusOK,
		Summary: joinFew(headlines(notes, layer, StatusOK)),
		Reason:  joinFew(append(headlines(notes, layer, StatusSkipped), gaps(hosts, layer)...)),
	}
	if worst := worstIn(layer, findings); worst != nil {
		result.Status, result.Summary = worst.Severity.status(), worst.Title
		result.Consequence = worst.CausedBy != ""
	} else if at := slices.IndexFunc(findings, func(f Finding) bool { return f.Layer == layer && f.Accepted != "" }); at >= 0 {
		result.Summary = cmp.Or(result.Summary, findings[at].Title+" (accepted)")
	} else if result.Summary == "" {
		result.Status = StatusSkipped
		result.Reason = cmp.Or(t.leftOut[layer], result.Reason, whyNothingIsKnown(hosts))
	}
	return result
}

func whyNothingIsKnown(hosts []*facts.Host) string {
	if slices.ContainsFunc(hosts, func(h *facts.Host) bool { return h.Run != nil }) {
		return "not part of this run"
	}
	return "no evidence in the input"
}

// worstIn returns the layer's most severe warning or fault, and a cause before a consequence.
func worstIn(layer Layer, findings []Finding) *Finding {
	var worst *Finding
	for i := range findings {
		f := &findings[i]
		if f.Layer != layer || f.Severity == Info {
			continue
		}
		if worst == nil || cmp.Or(
			cmp.Compare(worst.Severity.weight(), f.Severity.weight()),
			FalseFirst(f.CausedBy != "", worst.CausedBy != "")) < 0 {
			worst = f
		}
	}
	return worst
}

func headlines(notes []note, layer Layer, status Status) []string {
	var details []string
	for _, n := range notes {
		if n.headline && n.Layer == layer && n.Status == status && !slices.Contains(details, n.Detail) {
			details = append(details, n.Detail)
		}
	}
	return details
}

func gaps(hosts []*facts.Host, layer Layer) []string {
	var reasons []string
	for _, host := range hosts {
		for _, gap := range host.Gaps {
			if gap.Layer != string(layer) {
				continue
			}
			reason := gap.What + ": " + gap.Reason
			if gap.Advice != "" {
				reason += " (" + gap.Advice + ")"
			}
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

// joinFew keeps a layer's line short on a host with many mounts. Report.Checks has the rest.
func joinFew(details []string) string {
	const few = 3
	if len(details) > few {
		return fmt.Sprintf("%s; and %d more", strings.Join(details[:few], "; "), len(details)-few)
	}
	return strings.Join(details, "; ")
}
