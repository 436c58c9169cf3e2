package toolruns

import (
	"cmp"
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const subnetManagerStep = "See whether a subnet manager answers, and start opensm on one host or enable it on a switch if none does:  sminfo"

var portNotActive = diagnosis.Check{
	Code: "port.tool-not-active", Layer: diagnosis.Port,
	Summary: "The port that a test used is not active",
	Explanation: "A port that is Down has no link: no cable, a switch port that is off, or on RoCE an interface that is down. " +
		"One in Init has a link and waits for a subnet manager. Without -d and -i a test takes the first device and port 1, whatever their state.",
	Fix: []string{
		"Find an active port, and name it with -d DEVICE -i PORT:  ibstat",
		"If this is the right port and it is Down, check the cable and the switch, and on RoCE bring it up:  ip link set INTERFACE up",
		"If it is in Init, start a subnet manager:  systemctl start opensm",
	},
	CausedBy: []string{"adapter.firmware-failure", "port.down", "port.no-subnet-manager"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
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
	Code: "port.tool-no-lid", Layer: diagnosis.Port,
	Summary: "The port that a test used has no LID",
	Explanation: "An InfiniBand port gets its LID from the subnet manager, so none is running or this port has no link. " +
		"Without -d and -i a test takes the first device and port 1. A RoCE port never has a LID, and needs a GID index instead.",
	Fix: []string{
		"Look at the port's state and link layer, and name an active port with -d and -i:  ibstat",
		subnetManagerStep,
		"On Ethernet, give a GID index with -g (pingpong) or -x (perftest).",
	},
	CausedBy: []string{"port.down", "port.no-subnet-manager"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		if t.lacksGID() {
			return nil
		}
		return titled("%s found no LID on its port", t.name())
	}, facts.ToolNoLID),
}

var noPathRecord = diagnosis.Check{
	Code: "port.no-path-record", Layer: diagnosis.Port,
	Summary: "The subnet manager gave no path to the peer",
	Explanation: "The peer's address resolved, and the query for a route to it then failed. On InfiniBand the subnet manager answers that query: " +
		"it is down or overloaded (a timeout), or the two ports share no partition (P_Key) or subnet.",
	Fix: []string{
		subnetManagerStep,
		"Ask for the path yourself:  saquery --src-to-dst LID:PEER_LID",
		"Compare the partitions at both ends:  grep -v 0x0000 /sys/class/infiniband/*/ports/*/pkeys/*",
	},
	Side: diagnosis.Fabric, Confidence: diagnosis.Possible,
	CausedBy: []string{"port.down", "port.no-subnet-manager", "port.pkey"},
	Run: onEachRun(func(t *trial) *diagnosis.Finding {
		if !t.endedOnEvent(eventRouteError) || t.linkLayer() == facts.LinkEthernet {
			return nil
		}
		f := titled("%s got no route to %s: %s", t.name(), t.peer(), t.eventText())
		f.Side = diagnosis.Fabric
		return f
	}),
}

var queryUnanswered = diagnosis.Check{
	Code: "port.query-unanswered", Layer: diagnosis.Port,
	Summary: "A management query over the fabric got no answer",
	Explanation: "No subnet manager is running, the link is down, or the port that was asked is off or cannot be reached. " +
		"ibping also needs its own server at the far end (ibping -S). A virtual function may not send such queries, and RoCE has none.",
	Fix: []string{
		"See whether the port is Active, with a LID and an SM lid:  ibstat",
		subnetManagerStep,
		"Look for links that are down, and check their cables:  iblinkinfo",
	},
	Severity: diagnosis.Warning, Confidence: diagnosis.Possible,
	CausedBy: []string{"adapter.firmware-failure", "port.down", "port.no-subnet-manager"},
	Run: onCause(func(t *trial) *diagnosis.Finding {
		f := titled("%s got no answer from %s", t.name(), cmp.Or(t.cause.Subject, "the fabric"))
		if t.Program == "sminfo" {
			f.Title = "sminfo got no answer from a subnet manager"
		}
		f.Side = diagnosis.Fabric
		return f
	}, facts.ToolQueryUnanswered),
}

var fabricAnswers = diagnosis.Check{
	Code: "port.fabric-answers", Layer: diagnosis.Port, Severity: diagnosis.Info,
	Summary:     "A management query over the fabric was answered",
	Explanation: "An answer to sminfo or ibping shows that the link is up and that a subnet manager has configured it.",
	Run: func(p *diagnosis.Pass) {
		for _, t := range trialsOf(p) {
			if t.Family == facts.FabricQuery && t.passed() {
				p.Vouch("%s is answered", t.name())
			}
		}
	},
}

var fabricLinks = diagnosis.Check{
	Code: "port.fabric-link", Layer: diagnosis.Port,
	Summary: "A link of the fabric is slower than it could be, or is not configured",
	Explanation: "A link that trains below the width or speed of both its ports has a bad or unsuitable cable, or a port set to a lower rate. " +
		"One that stays in Initialize has not been configured by a subnet manager.",
	Fix:      []string{"Reseat or replace the cable of a slow link, then look again:  iblinkinfo", subnetManagerStep},
	Severity: diagnosis.Warning, Side: diagnosis.Fabric,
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
		p.Report(diagnosis.Finding{Title: title, Count: len(odd), Evidence: odd[:min(len(odd), enough)]})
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
