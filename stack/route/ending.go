package route

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const unmanaged = "has a link that no subnet manager has made active"

// ending judges a way that does not reach its goal.
func (j *judge) ending(way *facts.Way, drawing *diagnosis.Route, goal string) {
	if len(way.Hops) == 0 {
		return
	}
	hop, drawn := &way.Hops[len(way.Hops)-1], &drawing.Hops[len(way.Hops)-1]
	misrouted := func(c *diagnosis.Condition, trouble, title string) {
		drawn.Blame(diagnosis.Fault, trouble)
		j.reportWhole(diagnosis.Sighting{Condition: c, Title: title, Evidence: []facts.Source{way.Source}})
	}
	name := HopName(hop)
	switch way.End {
	case facts.WayArrived:
	case facts.WayNoRoute:
		misrouted(condition.NoFabricRoute, "has no route",
			fmt.Sprintf("%s has no route to %s, whose port is down, cut off or unknown", name, goal))
	case facts.WayLoop:
		misrouted(condition.WrongFabricRoute, "again: a routing loop",
			fmt.Sprintf("The way to %s is a routing loop: %s leads back to %s", goal, lastExit(way), name))
	case facts.WayAstray:
		misrouted(condition.WrongFabricRoute, "is not the destination",
			fmt.Sprintf("The way to %s ends at another host: %s leads to %s", goal, lastExit(way), name))
	case facts.WayLinkDown:
		if hop.Out != nil {
			j.linkDown(end{hop, hop.Out}, way, goal)
		}
	case facts.WaySilent, facts.WayRefused:
		j.unanswered(way, drawing, goal)
	default:
		drawing.Notes = append(drawing.Notes, "The rest of the way was not seen.")
		if !j.live() {
			j.p.CannotTell("The traced way breaks off after "+name, "Paste all that ibtracert prints")
		}
	}
}

// lastExit names the port that leads to a way's last hop.
func lastExit(way *facts.Way) string {
	if at := len(way.Hops) - 2; at >= 0 && way.Hops[at].Out != nil {
		return end{&way.Hops[at], way.Hops[at].Out}.String()
	}
	return "it"
}

func (j *judge) linkDown(at end, way *facts.Way, goal string) {
	l := linkAt(j.links, at)
	s := diagnosis.Sighting{Condition: condition.HopDown, Evidence: []facts.Source{way.Source, at.port.Source}}
	trouble := "has no link"
	switch {
	case at.port.State != facts.PortDown:
		s.Condition, trouble = condition.NoSubnetManager, unmanaged
	case l == j.links[0]:
		s.Condition = condition.PortDown
	}
	s.Title = fmt.Sprintf("%v, on the way to %s, %s", at, goal, trouble)
	l.blame(diagnosis.Fault, trouble)
	j.report(l, at, s)
}

// unanswered blames a silence on the link that the query was to cross. A refusal shows that the link works.
func (j *judge) unanswered(way *facts.Way, drawing *diagnosis.Route, goal string) {
	hop := &way.Hops[len(way.Hops)-1]
	who, at := HopName(hop), end{hop, hop.In}
	if hop.Out != nil {
		at.port = hop.Out
		who = fmt.Sprint("the node behind ", at)
	}
	what := "does not answer queries"
	if way.End == facts.WayRefused {
		what = "refuses queries"
	}
	drawing.Notes = append(drawing.Notes, fmt.Sprintf("The rest was not checked: %s %s.", who, what))
	j.p.CannotTell(fmt.Sprintf("The rest of the way to %s was not checked: %s %s", goal, who, what),
		"If the fabric wants management keys, run ibtracert and ibqueryerrors where they are kept, and analyze their output")
	if way.End == facts.WayRefused || at.port == nil {
		return
	}
	if l := linkAt(j.links, at); l != nil {
		l.blame(diagnosis.Warning, "queries over it get no answer")
		j.report(l, at, diagnosis.Sighting{
			Condition: condition.HopSilent, Evidence: []facts.Source{way.Source, at.port.Source},
			Title: fmt.Sprintf("%v is up, but queries over it get no answer", l),
		})
	}
}

// lostQueries blames the link to the first node that had to be asked again, since the queries to all later ones
// pass there too. One lost query means nothing.
func (j *judge) lostQueries() {
	if j.walk.Out.End == facts.WaySilent || j.walk.Back.End == facts.WaySilent {
		return
	}
	for _, l := range j.links {
		if far := l.ends[len(l.ends)-1]; far.hop.Unanswered > 1 {
			l.blame(diagnosis.Warning, "loses queries")
			j.report(l, far, diagnosis.Sighting{
				Condition: condition.HopSilent,
				Title:     fmt.Sprintf("%v is up, but %d queries over it had to be sent again", l, far.hop.Unanswered),
			})
			return
		}
	}
}

// unreadCounters blames no link: a query for counters need not travel this way, and can need a key of its own.
func (j *judge) unreadCounters() {
	const next = "Read them where the fabric's keys are kept:  ibqueryerrors"
	for _, l := range j.links {
		for _, e := range l.ends {
			switch e.port.CountersUnread {
			case "":
				continue
			case facts.WaySilent:
				j.p.CannotTell(fmt.Sprintf("The counters from %v on were not checked: the query for them, "+
					"which may take another way or need a key, got no answer", e), next)
			default:
				j.p.CannotTell(fmt.Sprintf("The counters of %v were not checked: it refuses the query", e), next)
			}
			l.blame(diagnosis.Info, "its counters were not read")
		}
	}
}
