package checks

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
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

var bondDegraded = diagnosis.Check{
	For: condition.BondDegraded,
	Run: func(p *diagnosis.Pass) {
		eachBond(p, func(_ topology.Attachment, bond *facts.Interface) {
			var down []string
			// It is certain, but it explains nothing, and must not stand before what does.
			f := diagnosis.Sighting{Suspicion: true}
			for _, name := range bond.Bond.Slaves {
				if slave := p.Host.Interface(name); topology.IsDown(slave) {
					down, f.Evidence = append(down, name), append(f.Evidence, slave.Source)
				}
			}
			if len(down) > 0 && len(down) < len(bond.Bond.Slaves) {
				if topology.SwitchedOff(p.Host.Interface(down[0])) {
					f.Fix = []string{"It is switched off; bring it up:  ip link set " + diagnosis.Shell(down[0]) + " up"}
				}
				f.Title = fmt.Sprintf("%s runs on %d of its %d slaves: %s %s down", bond.Name, len(bond.Bond.Slaves)-len(down), len(bond.Bond.Slaves), few(down), isAre(down))
				p.Report(f)
			}
		})
	},
}

var bondWithoutLAG = diagnosis.Check{
	For: condition.BondNoLAG,
	Run: func(p *diagnosis.Pass) {
		eachBond(p, func(a topology.Attachment, bond *facts.Interface) {
			if a.Port.Fabric() != topology.RoCE || !slices.Contains([]string{"802.3ad", "balance-xor", "balance-rr"}, bond.Bond.Mode) {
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
				f.Title = fmt.Sprintf("%s (%s) spreads packets over %s, without hardware LAG", bond.Name, bond.Bond.Mode, few(ports))
				// One connection that got through says little: the next may be hashed to the other port.
				f.Suspicion = p.Proven(diagnosis.Reading)
				switch {
				case p.Target == nil && hasOtherPort(p.Host, a.Port):
					f.Severity = diagnosis.Info // most likely the management network, on adapters that happen to have RoCE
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
				Title:    fmt.Sprintf("%s uses %s (%v), but perftest would take %s port 1", bond.Name, bond.Bond.ActiveSlave, a.Port, first),
				Fix:      []string{fmt.Sprintf("Test the port in use:  ib_write_bw -R -d %s -i %d", diagnosis.Shell(a.Port.Device.Name), a.Port.Number)},
				Evidence: evidence(bond.Source),
			})
		})
	},
}
