package fleet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// Hop is a link, a switch or a router that is the common factor of several hosts' trouble.
type Hop struct {
	// Kind is "link", "switch" or "router".
	Kind       string               `json:"kind"`
	Name       string               `json:"name"`
	Confidence diagnosis.Confidence `json:"confidence"`
	Summary    string               `json:"summary"`
	Hosts      Hosts                `json:"hosts"`
	// Alike lists what exactly these hosts share too, so that the reports cannot tell it apart.
	Alike []string `json:"alike,omitempty"`
}

const kindLink = "link"

// part is a link, a switch or a router, with who uses it.
type part struct {
	kind, name string
	// position is the least number of hops at which a host meets it.
	position  int
	sufferers Hosts
	// cleared says that a host with no trouble uses it, and trouble what a walk found wrong with it.
	cleared bool
	trouble string
}

// commonHops looks at faults first, so that a warning which many hosts have does not hide what few share.
func commonHops(members []Member) []Hop {
	for _, severity := range []diagnosis.Severity{diagnosis.Fault, diagnosis.Warning} {
		if hops := judgeParts(surveyRoutes(members, severity)); len(hops) > 0 {
			return hops
		}
	}
	return []Hop{}
}

// surveyRoutes also counts the hosts that have a route with no trouble.
func surveyRoutes(members []Member, severity diagnosis.Severity) (parts map[string]*part, sound int) {
	parts = map[string]*part{}
	for _, m := range members {
		hasSoundRoute := false
		for _, route := range m.Report.Routes {
			suffers, tells := experienceOf(m.Report, route, severity)
			if !tells {
				continue
			}
			hasSoundRoute = hasSoundRoute || !suffers
			forEachPart(route, func(key string, seen part) {
				p := cmp.Or(parts[key], &seen)
				parts[key], p.position, p.trouble = p, min(p.position, seen.position), cmp.Or(p.trouble, seen.trouble)
				p.cleared = p.cleared || !suffers && seen.trouble == ""
				if suffers && (len(p.sufferers) == 0 || p.sufferers[len(p.sufferers)-1] != m.Name) {
					p.sufferers = append(p.sufferers, m.Name)
				}
			})
		}
		if hasSoundRoute {
			sound++
		}
	}
	return parts, sound
}

// experienceOf reports whether a host has trouble that its route could explain. A route tells nothing where the
// host could not tell, or where a fault of its own or of the server stops the traffic.
func experienceOf(r *diagnosis.Report, route diagnosis.Route, severity diagnosis.Severity) (suffers, tells bool) {
	tells = r.Verdict.Status != diagnosis.StatusUnknown
	for _, f := range r.Findings {
		elsewhere := len(f.Targets) > 0 && len(route.Targets) > 0 &&
			!slices.ContainsFunc(f.Targets, func(name string) bool { return slices.Contains(route.Targets, name) })
		between := f.Symptom || f.Side != diagnosis.Client && f.Side != diagnosis.Server
		switch {
		case f.CausedBy != "" || elsewhere:
		case between && f.Severity == severity:
			return true, true
		case f.Severity == diagnosis.Fault:
			tells = false
		}
	}
	return false, tells
}

// forEachPart gives a link the same key in both directions.
func forEachPart(route diagnosis.Route, visit func(key string, seen part)) {
	for i, hop := range route.Hops {
		if hop.ID != "" && hop.Kind != "host" {
			visit(hop.ID, part{kind: hop.Kind, name: hop.Name, position: 2 * i, trouble: troubleOf(hop.Mark)})
		}
		if hop.ID == "" || hop.Link == nil {
			continue
		}
		link := part{kind: kindLink, position: 2*i + 1, trouble: troubleOf(hop.Link.Mark)}
		near := atPort(hop.ID, hop.Link.FromPort)
		switch {
		case i+1 == len(route.Hops):
			link.name = "at " + atPort(hop.Name, hop.Link.FromPort)
			visit(near+"\n", link)
		case route.Hops[i+1].ID != "":
			next := route.Hops[i+1]
			far := atPort(next.ID, hop.Link.ToPort)
			link.name = fmt.Sprintf("from %s to %s", atPort(hop.Name, hop.Link.FromPort),
				atPort(next.Name, hop.Link.ToPort))
			visit(min(near, far)+"\n"+max(near, far), link)
		}
	}
}

func atPort(name, port string) string {
	if port == "" {
		return name
	}
	return name + " port " + port
}

func troubleOf(mark diagnosis.Mark) string {
	if mark.Status == diagnosis.StatusOK {
		return ""
	}
	return mark.Trouble
}

// judgeParts takes the part that explains most hosts, and goes on with the hosts that are left.
func judgeParts(parts map[string]*part, sound int) (hops []Hop) {
	var suspects []*part
	for _, key := range slices.Sorted(maps.Keys(parts)) {
		// With no sound host to compare with, everything that is shared would be a suspect.
		if p := parts[key]; p.trouble != "" || !p.cleared && sound > 0 {
			suspects = append(suspects, p)
		}
	}
	slices.SortStableFunc(suspects, func(a, b *part) int {
		return cmp.Or(
			diagnosis.FalseFirst(a.trouble == "", b.trouble == ""),
			len(b.sufferers)-len(a.sufferers), a.position-b.position)
	})
	explained := map[string]bool{}
	for _, p := range suspects {
		left := slices.DeleteFunc(slices.Clone(p.sufferers), func(name string) bool { return explained[name] })
		isCommon := len(left) > 1
		if isCommon {
			hops = append(hops, describePart(p, suspects))
		}
		// A bad cable of its own explains one host, which then points at nothing else.
		for _, name := range left {
			explained[name] = isCommon || p.trouble != ""
		}
	}
	return hops
}

func describePart(p *part, suspects []*part) Hop {
	hop := Hop{Kind: p.kind, Name: p.name, Confidence: diagnosis.Likely, Hosts: p.sufferers}
	hop.Summary = fmt.Sprintf("It is on the path of %s with trouble (%s)",
		units.Plural(len(p.sufferers), "host"), p.sufferers)
	if !p.cleared {
		hop.Summary += ", and of no healthy one"
	}
	if p.trouble != "" {
		hop.Summary += ". Seen there: " + p.trouble + "."
		return hop
	}
	for _, other := range suspects {
		if other != p && slices.Equal(other.sufferers, p.sufferers) {
			hop.Alike = append(hop.Alike, "the "+other.kind+" "+other.name)
		}
	}
	if hop.Alike != nil {
		hop.Confidence = diagnosis.Possible
		hop.Summary += ". The same holds for " + diagnosis.List(hop.Alike)
	}
	hop.Summary += "."
	return hop
}
