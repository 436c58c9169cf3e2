package route

import (
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var infiniBand = diagnosis.Check{
	For: condition.PortDegraded, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		if len(p.Host.Walks) == 0 {
			return
		}
		listed := newListing(p.Host.Tools.Links)
		for _, walk := range p.Host.Walks {
			if walk.Fabric == topology.InfiniBand {
				walk.Out, walk.Back = listed.complete(walk.Out), listed.complete(walk.Back)
				(&judge{p: p, walk: &walk, listed: listed}).run()
			}
		}
	},
}

// judge judges one walk, and marks its drawings.
type judge struct {
	p      *diagnosis.Pass
	walk   *facts.Walk
	listed *listing
	links  []*link
	// notedRate keeps a remark that holds for many links to the first.
	notedRate bool
}

func (j *judge) live() bool { return j.p.Host.Run != nil }

func (j *judge) run() {
	w := j.walk
	out, back := Draw(w)
	j.links = addLinks(addLinks(nil, &w.Out, &out), &w.Back, &back)
	for _, l := range j.links {
		j.rate(l)
		j.counters(l)
	}
	j.ending(&w.Out, &out, Destination(w))
	if len(w.Out.Hops) > 0 {
		j.ending(&w.Back, &back, HopName(&w.Out.Hops[0]))
	}
	j.lostQueries()
	j.unreadCounters()
	j.manager()
	j.elsewhere()
	j.adaptiveRouting(&w.Out, &out)
	j.adaptiveRouting(&w.Back, &back)
	j.vouch()
	j.p.Draw(out, back)
}

// report adds the names of the port at fault.
func (j *judge) report(l *link, at end, s diagnosis.Sighting) {
	s.Targets = j.walk.Targets
	s.Names = diagnosis.Names{"fabric": topology.InfiniBand, "hop": at.String(), "hop_port": at.port.Number}
	if at.hop.LID != 0 {
		s.Names["hop_lid"] = at.hop.LID
	}
	// The device joins this with what the host itself shows of its own link, and keeps other links apart from it.
	s.Names["device"] = at.String()
	if l == j.links[0] && j.walk.Device != "" {
		s.Names["device"], s.Names["port"] = j.walk.Device, j.walk.Port
	}
	j.p.Report(s)
}

// reportWhole is for what concerns no one link.
func (j *judge) reportWhole(s diagnosis.Sighting) {
	s.Targets, s.Names = j.walk.Targets, diagnosis.Names{"fabric": topology.InfiniBand}
	j.p.Report(s)
}

func (j *judge) rate(l *link) {
	r := ratesOf(l, j.links)
	if listed := j.listed.find(l.ends...); listed != nil {
		r = j.listed.ratesOf(listed)
	}
	severity, trouble := r.shortfall()
	if severity == "" || l.ends[0].port.State != facts.PortActive {
		return
	}
	if severity == diagnosis.Info {
		if !j.notedRate {
			j.report(l, l.ends[0], diagnosis.Sighting{
				Condition: condition.PortRoutine, Title: fmt.Sprintf("%v %s", l, trouble), Evidence: l.sources(),
			})
		}
		j.notedRate = true
		return
	}
	l.blame(severity, trouble)
	if errors, found := damaged(l); found {
		trouble += ", and is counting errors: " + errors.text
	}
	j.report(l, l.handiestEnd(), diagnosis.Sighting{
		Condition: condition.HopDegraded, Severity: severity, Title: fmt.Sprintf("%v %s", l,
			trouble), Evidence: l.sources(),
	})
}

func (j *judge) manager() {
	m := j.walk.Manager
	switch {
	case m == nil:
	case m.NoPath:
		j.reportWhole(diagnosis.Sighting{
			Condition: condition.NoPathRecord, Confidence: diagnosis.Likely, Evidence: []facts.Source{m.Source},
			Title:  "The subnet manager knows no path to " + Destination(j.walk),
			Detail: "It answered, so the server's port is down or in another partition.",
		})
	case !m.Answered:
		s := diagnosis.Sighting{
			Condition: condition.ManagerSilent, Evidence: []facts.Source{m.Source},
			Title: fmt.Sprintf("The subnet manager at LID %d does not answer", m.LID),
		}
		// It may lie behind the same break, or be merely slow if it has just given a path.
		broken := len(j.walk.Out.Hops) > 0 && j.walk.Back.End != facts.WayArrived
		if broken || slices.ContainsFunc(j.p.Host.Targets, j.connected) {
			s.Severity = diagnosis.Warning
		}
		j.reportWhole(s)
	}
}

func (j *judge) connected(t facts.Target) bool {
	return slices.Contains(j.walk.Targets, t.Name) && t.Probe != nil && t.Probe.Connected()
}

func (j *judge) elsewhere() {
	if len(j.walk.Elsewhere) > 0 {
		j.reportWhole(diagnosis.Sighting{
			Condition: condition.PortRoutine, Evidence: j.walk.Elsewhere,
			Title: "Ports that are not on the traced way have counted errors",
		})
	}
}

// adaptiveRouting matters only where a switch can choose, which takes a link to another switch.
func (j *judge) adaptiveRouting(way *facts.Way, drawing *diagnosis.Route) {
	for i := 1; i < len(way.Hops); i++ {
		if hop := &way.Hops[i-1]; hop.Adaptive && way.Hops[i].Kind == facts.HopSwitch {
			drawing.Notes = append(drawing.Notes, HopName(hop)+" can route adaptively. If that is switched on, "+
				"traffic also takes other links between the switches, and only the first and last link are sure.")
			j.p.Skip("adaptive routing may use further links between the switches")
			return
		}
	}
}

func (j *judge) vouch() {
	w := j.walk
	network := j.p.About(condition.NetworkRoutine)
	if w.Out.End != facts.WayArrived {
		network.Skip("the way to %s was not followed to its end", Destination(w))
		return
	}
	network.Vouch("the switches lead to %s", Destination(w))
	if !j.live() {
		if w.Back.End == "" {
			network.Skip("the way back from %s may differ, and was not traced", Destination(w))
		}
		return
	}
	unread := slices.ContainsFunc(j.links, func(l *link) bool {
		return slices.ContainsFunc(l.ends, func(e end) bool { return e.port.CounterChanges == nil })
	})
	if w.Back.End != facts.WayArrived || unread {
		j.p.Skip("not all counters on the way to %s were read", Destination(w))
		return
	}
	j.p.Vouch("the links to %s and back had no errors in %v", Destination(w), w.Interval.Round(time.Second/10))
	if j.p.Host.Run.Scope == facts.ScopePath && len(j.p.Host.Walks) == 1 {
		j.p.Answer(fmt.Sprintf("The way to %s and back is sound", Destination(w)))
	}
}
