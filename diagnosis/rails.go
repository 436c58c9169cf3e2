package diagnosis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// OnEachRail returns the checks, set to judge a mount that uses several pairs of addresses once for each pair.
// Their Pass.Target is then the result of [facts.Target.OnRail].
func OnEachRail(checks []Check) []Check {
	checks = slices.Clone(checks)
	for i := range checks {
		run := checks[i].Run
		checks[i].Run = func(p *Pass) {
			if p.Target == nil || len(p.Target.Rails) == 0 {
				run(p)
				return
			}
			for _, rail := range p.railsToJudge() {
				onRail := *p
				onRail.Target, onRail.rail = rail.target, &rail
				run(&onRail)
			}
		}
	}
	return checks
}

// railView is one pair of a mount's addresses, as a target of its own.
type railView struct {
	facts.Rail
	target *facts.Target
	// further is false for the target's own pair, which speaks for the mount in the layers' lines and the figures.
	further bool
	// answering counts the mount's other rails that answer.
	answering int
}

// railsToJudge leaves out the rails that would only repeat a finding: all further ones of a server that answers on
// none, and all but the first of a local address from which nothing is reached.
func (p *Pass) railsToJudge() []railView {
	type key struct{ railsOf *facts.Target }
	return Remember(p, key{p.Target}, func() (views []railView) {
		rails := p.Target.AllRails()
		working := slices.DeleteFunc(slices.Clone(rails), func(r facts.Rail) bool { return !r.Answers() })
		for i, rail := range rails {
			sameLocal := func(other facts.Rail) bool { return other.Local == rail.Local }
			failsLikeIt := func(other facts.Rail) bool { return sameLocal(other) && other.Fails() && !other.Assumed }
			localIsDead := rail.Local.IsValid() && !slices.ContainsFunc(working, sameLocal) &&
				slices.ContainsFunc(rails[:i], failsLikeIt)
			if i > 0 && (localIsDead || len(working) == 0 && rails[0].Fails()) {
				continue
			}
			view := railView{Rail: rail, target: p.Target.OnRail(i), further: i > 0, answering: len(working)}
			if rail.Answers() {
				view.answering--
			}
			views = append(views, view)
		}
		return views
	})
}

func (p *Pass) onFurtherRail() bool { return p.rail != nil && p.rail.further }

// placeOnRail says in a finding which rail it is about.
func (f *Finding) placeOnRail(rail *railView) {
	if rail == nil {
		return
	}
	f.rails = []string{rail.String()}
	if f.Layer.height() < Network.height() || cmp.Or(f.condition.Side, Client) == Client {
		return // This host's own devices have their names in the title.
	}
	if rail.Local.IsValid() {
		f.Title += fmt.Sprintf(" (tried from %v)", rail.Local)
	}
	if rail.answering > 0 && f.Severity != Info {
		f.Explanation = fmt.Sprintf(
			"This is about the path to %v. The mount has others, and the server answers on %d. %s",
			rail, rail.answering, f.Explanation)
	}
	if rail.Assumed {
		f.Title += "; the mount may not use that address"
		f.Suspicion = true
	}
}

// shareRail is false only for findings about different rails.
func shareRail(a, b *Finding) bool {
	inBoth := func(rail string) bool { return slices.Contains(b.rails, rail) }
	return a.rails == nil || b.rails == nil || slices.ContainsFunc(a.rails, inBoth)
}

// addRails widens a finding by those of another that it stands for.
func (f *Finding) addRails(other *Finding) {
	if other.rails == nil {
		f.rails = nil
	}
	for _, rail := range other.rails {
		if f.rails != nil && !slices.Contains(f.rails, rail) {
			f.rails = append(f.rails, rail)
		}
	}
}
