package route

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// end is a port of a hop.
type end struct {
	hop  *facts.Hop
	port *facts.HopPort
}

func (e end) String() string { return fmt.Sprintf("%s port %d", HopName(e.hop), e.port.Number) }

func (e end) same(other end) bool {
	return e.hop.GUID == other.hop.GUID && e.hop.LID == other.hop.LID && e.port.Number == other.port.Number
}

// link is one cable, in whichever directions it is used.
type link struct {
	// ends has one entry where the way breaks off.
	ends []end
	// backOnly is set for a link that the way to the server does not use.
	backOnly bool
	// marks are its places in the drawings.
	marks []*diagnosis.Mark
}

func (l *link) String() string {
	name := "The link at " + l.ends[0].String()
	if len(l.ends) > 1 {
		name = fmt.Sprintf("The link from %v to %v", l.ends[0], l.ends[1])
	}
	if l.backOnly {
		name += ", on the way back,"
	}
	return name
}

func (l *link) blame(severity diagnosis.Severity, trouble string) {
	for _, mark := range l.marks {
		mark.Blame(severity, trouble)
	}
}

// handiestEnd prefers a switch, whose port an admin can find and query.
func (l *link) handiestEnd() end {
	return l.ends[max(0, slices.IndexFunc(l.ends, func(e end) bool { return e.hop.Kind == facts.HopSwitch }))]
}

func (l *link) sources() (sources []facts.Source) {
	for _, e := range l.ends {
		sources = append(sources, e.port.Source)
	}
	return slices.Compact(sources)
}

// addLinks adds a way's links to those that are known, and ties each to its drawing.
func addLinks(links []*link, way *facts.Way, drawing *diagnosis.Route) []*link {
	backOnly := len(links) > 0
	for i := range way.Hops {
		hop := &way.Hops[i]
		if hop.Out == nil {
			continue
		}
		from := end{hop, hop.Out}
		l := linkAt(links, from)
		if l == nil {
			l = &link{ends: []end{from}, backOnly: backOnly}
			if i+1 < len(way.Hops) && way.Hops[i+1].In != nil {
				l.ends = append(l.ends, end{&way.Hops[i+1], way.Hops[i+1].In})
			}
			links = append(links, l)
		}
		l.marks = append(l.marks, &drawing.Hops[i].Link.Mark)
	}
	return links
}

func linkAt(links []*link, e end) *link {
	for _, l := range links {
		if slices.ContainsFunc(l.ends, e.same) {
			return l
		}
	}
	return nil
}
