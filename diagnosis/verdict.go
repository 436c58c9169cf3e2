package diagnosis

import "fmt"

// decide expects the findings in the order of rootCausesFirst.
func decide(findings []Finding, unseen []Unseen, layers []LayerResult) Verdict {
	if len(findings) > 0 && findings[0].Severity != Info {
		root := findings[0]
		return Verdict{
			Status: root.Severity.status(), Layer: root.Layer, Side: root.Side, Confidence: root.Confidence,
			Code: Code(root.Code), Summary: root.Title, Host: root.Host,
		}
	}

	if len(unseen) > 0 {
		return Verdict{Status: StatusUnknown, Side: UnknownSide, Confidence: Possible, Summary: unseen[0].Reason}
	}

	var sound, unchecked []string
	for _, l := range layers {
		if l.Status == StatusOK {
			sound = append(sound, string(l.Layer))
		} else {
			unchecked = append(unchecked, string(l.Layer))
		}
	}
	v := Verdict{Status: StatusOK, Side: UnknownSide, Confidence: Likely}
	switch {
	case len(unchecked) == 0:
		v.Confidence, v.Summary = Certain, "All nine layers were checked and are sound"
	case len(sound) > 0:
		v.Summary = fmt.Sprintf("Nothing is wrong in %s; not checked: %s", List(sound), List(unchecked))
	case len(findings) > 0:
		v.Summary = "What was seen is harmless, but no layer was tested"
	default:
		v.Status, v.Confidence, v.Summary = StatusUnknown, Possible, "Nothing was seen that could be judged"
	}
	return v
}

// CannotTell turns a verdict of ok into unknown, for a run that did not get to see what it was
// asked about. A warning or a fault stands.
func (r *Report) CannotTell(summary string) {
	if r.Verdict.Status == StatusOK || r.Verdict.Status == StatusUnknown {
		r.Verdict = Verdict{Status: StatusUnknown, Side: UnknownSide, Confidence: Possible, Summary: summary}
	}
}
