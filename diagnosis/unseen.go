package diagnosis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Unseen is something that a run was asked about and did not get to see.
type Unseen struct {
	// Reason is a sentence that names the thing and says what kept it from being seen.
	Reason string `json:"reason"`
	// Next is the step that gets it seen.
	Next string `json:"next,omitempty"`
	Host string `json:"host,omitempty"`
}

// CannotTell says that a part of the question went unanswered. The verdict is then unknown, unless
// something is wrong.
func (p *Pass) CannotTell(reason, next string) {
	u := Unseen{Reason: reason, Next: next, Host: p.Host.Name}
	if !slices.Contains(p.tally.unseen, u) {
		p.tally.unseen = append(p.tally.unseen, u)
	}
}

// Unfinished is CannotTell for a run that did not get to its end. A fault would explain that, so it is
// listed only where nothing is wrong.
func (p *Pass) Unfinished(reason, next string) {
	p.tally.unfinished = append(p.tally.unfinished, Unseen{Reason: reason, Next: next, Host: p.Host.Name})
}

// allUnseen puts the observers' gaps first, and sorts so that the order of hosts and checks does not matter.
func allUnseen(r *Report, t *tally) []Unseen {
	groups := [][]Unseen{askedGaps(r.Facts), t.unseen}
	if !r.foundTrouble() {
		groups = append(groups, t.question.missed(r.Layers, t.unfinished))
	}
	for _, group := range groups {
		slices.SortFunc(group, func(a, b Unseen) int {
			return cmp.Or(strings.Compare(a.Host, b.Host), strings.Compare(a.Reason, b.Reason))
		})
	}
	return slices.Concat(groups...)
}

// missed prefers the reason of the one layer that was asked about, which says more than the run's own.
func (q question) missed(layers []LayerResult, unfinished []Unseen) []Unseen {
	for _, l := range layers {
		if l.Layer == q.layer && l.Status == StatusSkipped {
			return []Unseen{{Reason: q.unchecked + ": " + l.Reason, Next: "Mend that, and run it again"}}
		}
	}
	return unfinished
}

func askedGaps(hosts []*facts.Host) []Unseen {
	var unseen []Unseen
	for _, host := range hosts {
		for _, gap := range host.Gaps {
			if gap.Asked {
				unseen = append(unseen, Unseen{Reason: gap.What + ": " + gap.Reason, Next: gap.Advice, Host: host.Name})
			}
		}
	}
	return unseen
}
