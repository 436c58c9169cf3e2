package fleet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// sighting is one host's values for a subject.
type sighting struct {
	host   string
	values []string
}

func differences(members []Member) []Difference {
	mounts := usualMounts(members)
	sightings := map[subject][]sighting{}
	for _, m := range members {
		for s, values := range traitsOf(m.Report, mounts) {
			sightings[s] = append(sightings[s], sighting{m.Name, values})
		}
	}
	found := []Difference{}
	for _, s := range slices.SortedFunc(maps.Keys(sightings), compareSubjects) {
		parts := partition(sightings[s], func(seen sighting) string { return strings.Join(seen.values, "\x00") })
		if len(parts) < 2 {
			continue
		}
		d, usual := Difference{Trait: s.trait, Of: s.of}, len(parts[0])
		for i, value := range describeValues(s, parts) {
			v := Variant{Value: value, Odd: 2*usual > len(sightings[s]) && 2*len(parts[i]) <= usual}
			for _, seen := range parts[i] {
				v.Hosts = append(v.Hosts, seen.host)
			}
			d.Variants = append(d.Variants, v)
		}
		found = append(found, d)
	}
	return found
}

// describeValues writes each part's value. Of a mount's twenty options it keeps those that differ.
func describeValues(s subject, parts [][]sighting) []string {
	counts := map[string]int{}
	for _, part := range parts {
		for _, value := range part[0].values {
			counts[value]++
		}
	}
	var described []string
	for _, part := range parts {
		values := part[0].values
		if s.trait != options {
			described = append(described, diagnosis.List(values))
			continue
		}
		own := slices.DeleteFunc(slices.Clone(values), func(option string) bool { return counts[option] == len(parts) })
		described = append(described, cmp.Or(strings.Join(own, ","), "only those that all have"))
	}
	return described
}

// Subject writes "firmware of MT4123".
func (d Difference) Subject() string {
	switch {
	case d.Of == "":
		return d.Trait
	case d.Trait == mount:
		return d.Trait + " " + d.Of
	}
	return d.Trait + " of " + d.Of
}

// noteSharedTraits marks the values that part a troubled group from the sound hosts. That is a lead,
// and no proof.
func noteSharedTraits(groups []Group, differences []Difference) {
	groupOf := map[string]*Group{}
	for i := range groups {
		for _, host := range groups[i].Hosts {
			groupOf[host] = &groups[i]
		}
	}
	isSound := func(host string) bool { return groupOf[host].Status == diagnosis.StatusOK }
	hasSound := func(v Variant) bool { return slices.ContainsFunc(v.Hosts, isSound) }
	for _, d := range differences {
		if !slices.ContainsFunc(d.Variants, hasSound) {
			continue
		}
		for _, v := range d.Variants {
			if hasSound(v) {
				continue
			}
			counts := map[*Group]int{}
			for _, host := range v.Hosts {
				g := groupOf[host]
				if counts[g]++; counts[g] == len(g.Hosts) {
					g.Shared = append(g.Shared, d.Subject()+": "+v.Value)
				}
			}
		}
	}
}
