package diagnosis

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// question is what a narrow run was asked. The zero value asks about the whole stack.
type question struct {
	// okSummary words a verdict of ok.
	okSummary string
	// layer is the only one that was asked about, and unchecked words its being skipped.
	layer     Layer
	unchecked string
}

// decide is the one place where a verdict is made. It expects the findings in the order of rootCausesFirst.
func decide(r *Report, q question) Verdict {
	if r.foundTrouble() {
		root := r.Findings[0]
		return Verdict{
			Status: root.Severity.status(), Layer: root.Layer, Side: root.Side, Confidence: root.Confidence,
			Code: Code(root.Code), Summary: root.Title, Host: root.Host,
		}
	}
	if len(r.Unseen) > 0 {
		return unknown(r.Unseen[0].Reason)
	}

	var sound, partly, unchecked []string
	for _, l := range r.Layers {
		switch {
		case l.Layer == q.layer && l.Status == StatusOK:
			return ok(Likely, l.Summary)
		case l.Status == StatusOK:
			sound = append(sound, string(l.Layer))
			if l.Reason != "" {
				partly = append(partly, string(l.Layer))
			}
		default:
			unchecked = append(unchecked, string(l.Layer))
		}
	}
	switch {
	case len(unchecked) == 0 && len(partly) > 0:
		return ok(Likely, "Nothing is wrong in the nine layers; checked only in part: "+List(partly))
	case len(unchecked) == 0:
		return ok(Certain, "All nine layers were checked and are sound")
	case len(sound) > 0 && q.okSummary != "":
		return ok(Likely, q.okSummary)
	case len(sound) > 0:
		return ok(Likely, fmt.Sprintf("Nothing is wrong in %s; not checked: %s", List(sound), List(unchecked)))
	case len(r.Findings) > 0:
		return ok(Likely, "What was seen is harmless, but no layer was tested")
	case slices.ContainsFunc(r.Facts, func(h *facts.Host) bool { return h.Run != nil }):
		return unknown("Nothing was seen that could be judged")
	}
	return unknown(whatToCollect(r.Facts))
}

func (r *Report) foundTrouble() bool { return len(r.Findings) > 0 && r.Findings[0].Severity != Info }

func ok(confidence Confidence, summary string) Verdict {
	return Verdict{Status: StatusOK, Side: UnknownSide, Confidence: confidence, Summary: summary}
}

func unknown(summary string) Verdict {
	return Verdict{Status: StatusUnknown, Side: UnknownSide, Confidence: Possible, Summary: summary}
}
