package route

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// listedLinks makes one finding of each kind of trouble. With a traced way, whose own links are judged with it,
// the others are a note.
var listedLinks = diagnosis.Check{
	For: condition.PortDegraded, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		const linksQuoted = 8
		links := p.Host.Tools.Links
		if len(links) == 0 {
			return
		}
		all := newListing(links)
		onTheWay := all.onTheWay(p.Host.Walks)
		var found []*diagnosis.Sighting
		for i := range links {
			l := &links[i]
			c, severity, trouble := all.trouble(l)
			if severity == "" || onTheWay[l] {
				continue
			}
			if len(onTheWay) > 0 && severity != diagnosis.Info {
				severity, trouble = diagnosis.Info, trouble+"; it is not on the traced way"
			}
			at := slices.IndexFunc(found, func(s *diagnosis.Sighting) bool {
				return s.Condition == c && s.Severity == severity
			})
			if at < 0 {
				at = len(found)
				found = append(found, &diagnosis.Sighting{
					Condition: c, Severity: severity, Confidence: diagnosis.Likely, Title: describeListed(l) + " " +
						trouble,
					Names: diagnosis.Names{"fabric": topology.InfiniBand},
				})
			}
			found[at].Count++
			if found[at].Count <= linksQuoted {
				found[at].Evidence = append(found[at].Evidence, l.Source)
			}
		}
		for _, s := range found {
			p.Report(*s)
		}
		if slices.ContainsFunc(links, func(l facts.FabricLink) bool { return l.State == facts.PortActive }) {
			p.Vouch("the listed links are active")
		}
	},
}

func (all *listing) trouble(l *facts.FabricLink) (*diagnosis.Condition, diagnosis.Severity, string) {
	switch {
	case l.State == facts.PortInit || l.State == facts.PortArmed:
		return condition.NoSubnetManager, diagnosis.Warning, unmanaged
	case l.Unexpected != "":
		return condition.PortDegraded, diagnosis.Warning, "runs at the " + l.Unexpected +
			", below what both ends support"
	case l.State != facts.PortActive:
		return nil, "", ""
	case l.CouldBe != "" && !couldBe().MatchString(l.CouldBe): // FDR10, which has QDR's rate
		return condition.PortDegraded, diagnosis.Warning, fmt.Sprintf("runs at %v and could be %s",
			activeRate(l), l.CouldBe)
	}
	r := all.ratesOf(l)
	severity, trouble := r.shortfall()
	if severity == diagnosis.Info {
		return condition.PortRoutine, severity, trouble
	}
	return condition.PortDegraded, severity, trouble
}

func describeListed(l *facts.FabricLink) string {
	name := fmt.Sprintf("Port %d of %s", l.Port, cmp.Or(l.Node, "a switch"))
	if l.Peer != "" && l.PeerPort != 0 {
		name += fmt.Sprintf(", to port %d of %s,", l.PeerPort, l.Peer)
	}
	return name
}

func (all *listing) onTheWay(walks []facts.Walk) map[*facts.FabricLink]bool {
	used := map[*facts.FabricLink]bool{}
	for _, walk := range walks {
		for _, hop := range slices.Concat(walk.Out.Hops, walk.Back.Hops) {
			for _, port := range []*facts.HopPort{hop.In, hop.Out} {
				if port != nil {
					used[all.find(end{&hop, port})] = true
				}
			}
		}
	}
	delete(used, nil)
	return used
}
