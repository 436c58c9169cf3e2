package checks

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var interfaceChecks = []diagnosis.Check{interfaceDown}

var interfaceDown = diagnosis.Check{
	For: condition.InterfaceDown, Weight: unlessReads,
	Run: func(p *diagnosis.Pass) {
		if path := pathOf(p); path != nil {
			port, _ := pathPort(p)
			if f, down := describeLowestDown(p.Host, path.Interfaces, port); down {
				p.Report(f)
			}
			return
		}
		attachments := attachmentsInScope(p)
		for _, a := range attachments {
			if f, down := describeLowestDown(p.Host, a.Chain, a.Port); down {
				if len(attachments) > 1 {
					f.Severity = diagnosis.Warning
				}
				p.Report(f)
			}
		}
	},
}

func describeLowestDown(host *facts.Host, chain []string, port topology.Port) (diagnosis.Sighting, bool) {
	if port.Port != nil && isDown(port) {
		return diagnosis.Sighting{}, false // port.down names the interface too
	}
	for _, name := range slices.Backward(chain) {
		iface := host.Interface(name)
		if !topology.IsDown(iface) {
			continue
		}
		f := diagnosis.Sighting{
			Condition: condition.InterfaceUnplugged, Title: name + " is down: it has no carrier",
			Evidence: evidence(iface.Source), Names: diagnosis.Names{"interface": name},
		}
		if topology.SwitchedOff(iface) {
			f.Condition, f.Title = condition.InterfaceDown, name+" is administratively down"
		} else if iface.IPoIB != nil {
			f.Condition = condition.InterfaceNotJoined
		}
		return f, true
	}
	return diagnosis.Sighting{}, false
}
