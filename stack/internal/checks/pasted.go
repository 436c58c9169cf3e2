package checks

import (
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
)

// The checks of this file are for text that shows too little for the others: interfaces without their ports.

// strandedInterfaces returns the RDMA interfaces that are down and that no attachment covers. While another
// is up, only those with an address count, and partly is set.
func strandedInterfaces(host *facts.Host) (down []*facts.Interface, partly bool) {
	if host.Run != nil || host.DeviceList != nil {
		return nil, false
	}
	ports, attachments := topology.Ports(host), topology.Attachments(host)
	for i := range host.Network.Interfaces {
		iface := &host.Network.Interfaces[i]
		switch {
		case iface.IPoIB == nil && !slices.ContainsFunc(ports, func(port topology.Port) bool { return port.Interface == iface.Name }):
		case !topology.IsDown(iface):
			partly = true
		case !slices.ContainsFunc(attachments, func(a topology.Attachment) bool { return slices.Contains(a.Chain, iface.Name) }):
			down = append(down, iface)
		}
	}
	if partly {
		down = slices.DeleteFunc(down, func(iface *facts.Interface) bool { return len(topology.Routable(iface)) == 0 })
	}
	return down, partly
}

// reportStranded reports the stranded interfaces that are wanted.
func reportStranded(p *diagnosis.Pass, what string, wanted func(*facts.Interface) bool) {
	down, partly := strandedInterfaces(p.Host)
	var names []string
	var f diagnosis.Sighting
	for _, iface := range down {
		if wanted(iface) {
			names, f.Evidence = append(names, iface.Name), append(f.Evidence, iface.Source)
		}
	}
	if names == nil {
		return
	}
	f.Title, f.Evidence = few(names)+" "+isAre(names)+" "+what, f.Evidence[:min(len(names), 8)]
	if f.Suspicion = partly; partly {
		f.Severity = diagnosis.Warning
	}
	p.Report(f)
}

func anyStateKnown(host *facts.Host) bool {
	return slices.ContainsFunc(topology.Ports(host), func(port topology.Port) bool { return port.State != "" })
}

var noCarrier = diagnosis.Check{
	For: condition.NoCarrier, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		if !anyStateKnown(p.Host) {
			reportStranded(p, "down, with no carrier", func(iface *facts.Interface) bool { return !topology.SwitchedOff(iface) })
		}
	},
}

var rdmaInterfaceDown = diagnosis.Check{
	For: condition.InterfaceDown, Weight: diagnosis.Weight{Severity: diagnosis.Warning, Confidence: diagnosis.Likely}, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		switch {
		case !anyStateKnown(p.Host):
			vouchForLooseInterfaces(p)
			reportStranded(p, "administratively down", topology.SwitchedOff)
		case slices.ContainsFunc(topology.Ports(p.Host), isActive):
			reportStranded(p, "down, although an RDMA port is active", func(iface *facts.Interface) bool {
				port, known := topology.PortUnder(p.Host, iface.Name, netip.Addr{})
				return !known || isActive(port)
			})
		}
	},
}

// vouchForLooseInterfaces speaks for the IPoIB interfaces that work although their ports were not shown.
func vouchForLooseInterfaces(p *diagnosis.Pass) {
	for i := range p.Host.Network.Interfaces {
		iface := &p.Host.Network.Interfaces[i]
		if addresses := topology.Routable(iface); iface.IPoIB != nil && iface.Carrier != nil && !topology.IsDown(iface) && len(addresses) > 0 {
			p.Vouch("%s %v is up", iface.Name, addresses[0].Addr())
		}
	}
}
