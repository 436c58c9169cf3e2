package changes

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/traits"
)

// setup puts first what belongs to a layer that has a new finding, and then what has become worse.
func (p *pair) setup() []Change {
	before, after := p.values(p.before, p.nameAfter), p.values(p.after, sameName)
	var found []Change
	for _, s := range slices.SortedFunc(maps.Keys(before), traits.Compare) {
		was := before[s]
		is, shown := after[s]
		if !shown || p.disguised && holdsNames(s, slices.Concat(was, is)) {
			continue
		}
		p.compared++
		if !slices.Equal(was, is) {
			found = append(found, describe(s, was, is))
		}
	}
	troubled := p.newlyTroubled()
	slices.SortStableFunc(found, func(a, b Change) int {
		return cmp.Or(
			diagnosis.FalseFirst(!troubled[a.layer], !troubled[b.layer]), diagnosis.FalseFirst(!a.Worse, !b.Worse))
	})
	return found
}

// values returns a run's traits, under the names that rename gives its mounts.
func (p *pair) values(r *diagnosis.Report, rename func(string) string) traits.Values {
	scope := traits.Scope{OneHost: p.oneHost()}
	for _, m := range slices.Concat(p.before.Inventory.Mounts, p.after.Inventory.Mounts) {
		if p.renamed == nil {
			scope.Mounts = append(scope.Mounts, m.MountPoint)
		}
	}
	values := traits.Values{}
	for s, list := range traits.Of(r, scope) {
		s.Of = rename(s.Of)
		if s.Trait == traits.Rate { // A slower link matters whichever adapter has it.
			s.Of = ""
		}
		values[s] = slices.Compact(slices.Sorted(slices.Values(append(values[s], list...))))
	}
	return values
}

func holdsNames(s traits.Subject, values []string) bool {
	return s.Trait == traits.Server || s.Trait == traits.Mount || s.Trait == traits.Exports ||
		slices.ContainsFunc(values, redact.HasStandIn)
}

func describe(s traits.Subject, was, is []string) Change {
	c := Change{
		Kind: Setup, What: s.Name, Of: s.Of, Before: diagnosis.List(was), After: diagnosis.List(is), layer: s.Layer,
	}
	if s.IsSet {
		own := traits.Own(was, is)
		was, is = own[0], own[1]
		c.Before, c.After = listOrLack(was, is), listOrLack(is, was)
	}
	switch s.Trait {
	case traits.Rate, traits.RDMAMTU, traits.InterfaceMTU, traits.Threads:
		c.Worse = least(is, number) < least(was, number)
	case traits.ReadAhead:
		c.Worse = least(is, size) < least(was, size)
	case traits.Mount:
		c.Worse = is[0] == traits.Absent
	case traits.Exports:
		c.Worse = len(was) > 0
	case traits.Options:
		c.Worse = slices.ContainsFunc(slices.Concat(was, is), func(option string) bool {
			name, _, _ := strings.Cut(option, "=")
			return traits.IsTellingOption(name)
		})
	}
	return c
}

// listOrLack writes a run's own members of a set or, if it has none, that it lacks the other's.
func listOrLack(own, others []string) string {
	if len(own) == 0 {
		return "without " + strings.Join(others, ", ")
	}
	return strings.Join(own, ", ")
}

func least(values []string, parse func(string) float64) float64 {
	lowest := math.Inf(1)
	for _, value := range values {
		lowest = min(lowest, parse(value))
	}
	return lowest
}

func number(value string) (n float64) {
	_, _ = fmt.Sscan(value, &n) // Package traits has written it.
	return n
}

func size(value string) float64 {
	bytes, err := units.ParseSize(value)
	if err != nil { // It is under 1 KiB, and spelled out.
		return number(value)
	}
	return float64(bytes)
}
