package fleet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/traits"
)

// sighting is one host's values for a subject.
type sighting struct {
	host   string
	values []string
}

func differences(members []Member) []Difference {
	scope := traits.Scope{Mounts: usualMounts(members)}
	sightings := map[traits.Subject][]sighting{}
	for _, m := range members {
		for s, values := range traits.Of(m.Report, scope) {
			sightings[s] = append(sightings[s], sighting{m.Name, values})
		}
	}
	found := []Difference{}
	for _, s := range slices.SortedFunc(maps.Keys(sightings), traits.Compare) {
		parts := partition(sightings[s], func(seen sighting) string { return strings.Join(seen.values, "\x00") })
		if len(parts) < 2 {
			continue
		}
		d, usual := Difference{Trait: s.Name, Of: s.Of}, len(parts[0])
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

// usualMounts returns the mount points that most hosts have. A host that lost its mount finds nothing
// wrong by itself.
func usualMounts(members []Member) []string {
	counts := map[string]int{}
	for _, m := range members {
		for _, mounted := range m.Report.Inventory.Mounts {
			counts[mounted.MountPoint]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return 2*count <= len(members) })
	return slices.Collect(maps.Keys(counts))
}

// describeValues writes each part's value. Of a mount's twenty options it keeps those that differ.
func describeValues(s traits.Subject, parts [][]sighting) (described []string) {
	var values [][]string
	for _, part := range parts {
		values = append(values, part[0].values)
	}
	for i, own := range traits.Own(values...) {
		if s.IsSet {
			described = append(described, cmp.Or(strings.Join(own, ","), "only those that all have"))
		} else {
			described = append(described, diagnosis.List(values[i]))
		}
	}
	return described
}

// Subject writes "firmware of MT4123".
func (d Difference) Subject() string { return traits.Describe(d.Trait, d.Of) }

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
