package toolruns

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func queryUnanswered(t *trial) *sighting {
	asked := cmp.Or(t.cause.Subject, "the fabric")
	if t.Program == "sminfo" {
		asked = "a subnet manager"
	}
	s := seen(condition.QueryUnanswered, "%s got no answer from %s", t.name(), asked)
	s.Side = diagnosis.Fabric
	return s
}

// checkLinks judges what iblinkinfo and ibdiagnet list, with one finding for each condition.
func checkLinks(p *diagnosis.Pass) {
	const linksQuoted = 8
	found := map[*diagnosis.Condition]*sighting{}
	anyActive := false
	for _, link := range p.Host.Tools.Links {
		anyActive = anyActive || link.State == facts.PortActive
		c, trouble := linkTrouble(link)
		if c == nil {
			continue
		}
		if found[c] == nil {
			found[c] = seen(c, "Port %d of %s %s", link.Port, cmp.Or(link.Node, "a switch"), trouble)
		}
		s := found[c]
		s.Count++
		if s.Count <= linksQuoted {
			s.Evidence = append(s.Evidence, link.Source)
		}
	}
	for _, c := range []*diagnosis.Condition{condition.NoSubnetManager, condition.PortDegraded} {
		if s := found[c]; s != nil {
			// The link need not be on the path to the server.
			s.Severity, s.Confidence, s.Side = diagnosis.Warning, diagnosis.Likely, diagnosis.Fabric
			p.Report(*s)
		}
	}
	if anyActive && len(found) == 0 {
		p.Vouch("iblinkinfo shows active links at their full rate")
	}
}

func linkTrouble(link facts.FabricLink) (*diagnosis.Condition, string) {
	switch {
	case link.State == facts.PortInit || link.State == facts.PortArmed:
		return condition.NoSubnetManager, "has a link that no subnet manager has made active"
	case link.State == facts.PortActive && link.CouldBe != "":
		return condition.PortDegraded,
			fmt.Sprintf("runs at %dX %g Gb/s and could be %s", link.Width, link.LaneRate, link.CouldBe)
	case link.Unexpected != "":
		return condition.PortDegraded, "runs at the " + link.Unexpected + ", below what both ends support"
	case link.State == facts.PortActive && link.Width == 1:
		return condition.PortDegraded, "runs on one lane"
	}
	return nil, ""
}
