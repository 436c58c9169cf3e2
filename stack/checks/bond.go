package checks

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// eachBond visits the bonds in scope.
func eachBond(p *diagnosis.Pass, visit func(a topology.Attachment, bond *facts.Interface)) {
	for _, a := range attachmentsInScope(p) {
		for _, name := range a.Chain {
			if iface := p.Host.Interface(name); iface != nil && iface.Bond != nil {
				visit(a, iface)
			}
		}
	}
}

var bondChecks = []diagnosis.Check{bondDegraded, bondWithoutLAG, benchmarkPort}

var bondDegraded = diagnosis.Check{
	For: condition.BondDegraded,
	Run: func(p *diagnosis.Pass) {
		eachBond(p, func(_ topology.Attachment, bond *facts.Interface) {
			var down []string
			// As a suspicion it ranks behind any finding that could explain a failure.
			f := diagnosis.Sighting{Suspicion: true, Names: diagnosis.Names{"bond": bond.Name}}
			for _, name := range bond.Bond.Slaves {
				if slave := p.Host.Interface(name); topology.IsDown(slave) {
					link := linkCalled(p.Host, name)
					down = append(down, name)
					f.Evidence = append(f.Evidence, slave.Source, link.Status.Source, opticsLine(link))
				}
			}
			if len(down) > 0 && len(down) < len(bond.Bond.Slaves) {
				if topology.SwitchedOff(p.Host.Interface(down[0])) {
					f.Names["switched_off"] = down[0]
				}
				all := len(bond.Bond.Slaves)
				f.Title = fmt.Sprintf("%s runs on %d of its %d slaves: %s down",
					bond.Name, all-len(down), all, listIs(down))
				p.Report(f)
			}
		})
	},
}

var bondWithoutLAG = diagnosis.Check{
	// One connection that got through says little: the next may be hashed to the other port.
	For: condition.BondNoLAG, Weight: unlessReads,
	Run: func(p *diagnosis.Pass) {
		eachBond(p, func(a topology.Attachment, bond *facts.Interface) {
			balances := slices.Contains([]string{"802.3ad", "balance-xor", "balance-rr"}, bond.Bond.Mode)
			if a.Port.Fabric() != topology.RoCE || !balances {
				return
			}
			var ports []string
			f := diagnosis.Sighting{Evidence: evidence(bond.Source)}
			for _, port := range topology.Ports(p.Host) {
				if isActive(port) && slices.Contains(bond.Bond.Slaves, port.Interface) {
					ports = append(ports, port.String())
					f.Evidence = append(f.Evidence, facts.Source{Name: port.String(), Text: "serves " + port.Interface})
				}
			}
			if len(ports) > 1 {
				f.Title = fmt.Sprintf("%s (%s) spreads packets over %s, without hardware LAG",
					bond.Name, bond.Bond.Mode, diagnosis.ShortList(ports))
				switch {
				case p.Target == nil && hasOtherPort(p.Host, a.Port):
					f.Severity = diagnosis.Info // most likely the management network
				case p.Target == nil || overTCP(p):
					f.Severity = diagnosis.Warning
				}
				p.Report(f)
			}
		})
	},
}

var benchmarkPort = diagnosis.Check{
	For: condition.BenchmarkPort,
	Run: func(p *diagnosis.Pass) {
		eachBond(p, func(a topology.Attachment, bond *facts.Interface) {
			first := p.Host.Devices[0].Name
			if v := p.Host.Verbs; v != nil && len(v.Listed) > 0 {
				first = v.Listed[0]
			}
			isDefault := func(a topology.Attachment) bool { return a.Port.Device.Name == first && a.Port.Number == 1 }
			if bond.Bond.ActiveSlave == "" || slices.ContainsFunc(attachmentsInScope(p), isDefault) {
				return
			}
			p.Report(diagnosis.Sighting{
				Title: fmt.Sprintf("%s uses %s (%v), but perftest would take %s port 1",
					bond.Name, bond.Bond.ActiveSlave, a.Port, first),
				Evidence: evidence(bond.Source), Names: portNames(a.Port),
			})
		})
	},
}
