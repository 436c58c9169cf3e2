package render

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

const unseenHeading = "Asked about and not seen"

// unseenGroup is what went unseen and has one next step, which is then shown once.
type unseenGroup struct {
	Reasons []string
	Next    string
}

// groupUnseen keeps the order in which each step first appears.
func groupUnseen(r *diagnosis.Report, unseen []diagnosis.Unseen) []unseenGroup {
	var groups []unseenGroup
	for _, u := range unseen {
		at := slices.IndexFunc(groups, func(g unseenGroup) bool { return g.Next == u.Next })
		if at < 0 {
			at = len(groups)
			groups = append(groups, unseenGroup{Next: u.Next})
		}
		reason := u.Reason
		if u.Host != "" && u.Host != r.Host {
			reason = u.Host + ": " + reason
		}
		groups[at].Reasons = append(groups[at].Reasons, reason)
	}
	return groups
}

// foldUnseen parts the list into what is always shown, and the rest of a long one.
func foldUnseen(r *diagnosis.Report, options Options) (shown, folded []diagnosis.Unseen) {
	count := options.brief(len(r.Unseen))
	return r.Unseen[:count], r.Unseen[count:]
}

// summaryLines returns the verdict's summary, unless the list of what was unseen says the same.
func summaryLines(r *diagnosis.Report) []string {
	if len(r.Unseen) > 0 && r.Verdict.Summary == r.Unseen[0].Reason {
		return nil
	}
	return strings.Split(r.Verdict.Summary, "\n")
}

func (t *textReport) unseen() {
	shown, folded := foldUnseen(t.report, t.Options)
	mark, indent := t.mark(diagnosis.StatusUnknown)
	for _, group := range groupUnseen(t.report, shown) {
		for _, reason := range group.Reasons {
			t.hang(mark, indent, plain, reason)
		}
		if group.Next != "" {
			t.step(strings.Repeat(" ", indent)+"Next: ", diagnosis.ParseStep(group.Next))
		}
	}
	t.more(0, len(folded), "that were not seen")
}
