package toolruns

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const subnetManagerStep = "See whether a subnet manager answers, and start opensm on one host or enable it on a switch if none does:  sminfo"

var portNotActive = diagnosis.Check{
	For: condition.ToolNotActive,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		f := titled("%s found its port%s in the state %s", t.name(), t.onDevice(), cmp.Or(t.cause.Subject, "Down or Init"))
		if device, port := activePort(t.localDevices()); port != nil && port.Number > 0 {
			f.Title += fmt.Sprintf(", while %s port %d is active", device, port.Number)
			f.Evidence = []facts.Source{port.Source}
			f.Fix = []string{
				fmt.Sprintf("Use the active port, by adding:  -d %s -i %d", diagnosis.Shell(device), port.Number),
				"If the other port is meant to work, check its cable, its interface and the subnet manager.",
			}
		}
		return f
	}, facts.ToolPortState),
}

func activePort(devices []facts.Device) (string, *facts.Port) {
	for _, device := range devices {
		for i := range device.Ports {
			if device.Ports[i].State == facts.PortActive {
				return device.Name, &device.Ports[i]
			}
		}
	}
	return "", nil
}

var noLID = diagnosis.Check{
	For: condition.ToolNotActive,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		if t.lacksGID() {
			return nil
		}
		return titled("%s found no LID on its port", t.name())
	}, facts.ToolNoLID),
}

var noPathRecord = diagnosis.Check{
	For: condition.NoPathRecord,
	Run: onEachRun(func(t *trial) *diagnosis.Sighting {
		if !t.endedOnEvent(eventRouteError) || t.linkLayer() == facts.LinkEthernet {
			return nil
		}
		f := titled("%s got no route to %s: %s", t.name(), t.peer(), t.eventText())
		f.Side = diagnosis.Fabric
		return f
	}),
}

var queryUnanswered = diagnosis.Check{
	For: condition.QueryUnanswered,
	Run: onCause(func(t *trial) *diagnosis.Sighting {
		f := titled("%s got no answer from %s", t.name(), cmp.Or(t.cause.Subject, "the fabric"))
		if t.Program == "sminfo" {
			f.Title = "sminfo got no answer from a subnet manager"
		}
		f.Side = diagnosis.Fabric
		return f
	}, facts.ToolQueryUnanswered),
}

var fabricAnswers = diagnosis.Check{
	For: condition.PortRoutine,
	Run: func(p *diagnosis.Pass) {
		for _, t := range trialsOf(p) {
			if t.Family == facts.FabricQuery && t.passed() {
				p.Vouch("%s is answered", t.name())
			}
		}
	},
}

var fabricLinks = diagnosis.Check{
	For: condition.PortDegraded,
	Run: judgeLinks,
}

func judgeLinks(p *diagnosis.Pass) {
	const enough = 8
	var odd []facts.Source
	var title string
	active := 0
	for _, link := range p.Host.Tools.Links {
		trouble := linkTrouble(link)
		switch {
		case trouble != "":
			title = cmp.Or(title, fmt.Sprintf("Port %d of %s %s", link.Port, cmp.Or(link.Node, "a switch"), trouble))
			odd = append(odd, link.Source)
		case link.State == facts.PortActive:
			active++
		}
	}
	switch {
	case len(odd) > 0:
		p.Report(diagnosis.Sighting{Title: title, Count: len(odd), Evidence: odd[:min(len(odd), enough)]})
	case active > 0:
		p.Vouch("iblinkinfo shows active links at their full rate")
	}
}

func linkTrouble(link facts.FabricLink) string {
	switch {
	case link.State == facts.PortInit || link.State == facts.PortArmed:
		return "has a link that no subnet manager has made active"
	case link.State == facts.PortActive && link.CouldBe != "":
		return fmt.Sprintf("runs at %dX %g Gb/s and could be %s", link.Width, link.LaneRate, link.CouldBe)
	case link.Unexpected != "":
		return "runs at the " + link.Unexpected + ", below what both ends support"
	case link.State == facts.PortActive && link.Width == 1:
		return "runs on one lane"
	}
	return ""
}
