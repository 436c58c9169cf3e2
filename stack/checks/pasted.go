package checks

import (
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// The checks of this file are for text that shows too little for the others: interfaces without their ports.

// downInterfaces returns the RDMA interfaces that are down and that no attachment covers. While another
// is up, only those with an address count, and othersUp is set.
func downInterfaces(host *facts.Host) (down []*facts.Interface, othersUp bool) {
	if host.Run != nil || host.DeviceList != nil {
		return nil, false
	}
	ports, attachments := topology.Ports(host), topology.Attachments(host)
	for i := range host.Network.Interfaces {
		iface := &host.Network.Interfaces[i]
		isItsPort := func(port topology.Port) bool { return port.Interface == iface.Name }
		covers := func(a topology.Attachment) bool { return slices.Contains(a.Chain, iface.Name) }
		switch {
		case iface.IPoIB == nil && !slices.ContainsFunc(ports, isItsPort):
		case !topology.IsDown(iface):
			othersUp = true
		case !slices.ContainsFunc(attachments, covers):
			down = append(down, iface)
		}
	}
	if othersUp {
		down = slices.DeleteFunc(down, func(iface *facts.Interface) bool { return len(topology.Routable(iface)) == 0 })
	}
	return down, othersUp
}

// reportDownInterfaces reports those of downInterfaces that are wanted.
func reportDownInterfaces(p *diagnosis.Pass, what string, wanted func(*facts.Interface) bool) {
	down, othersUp := downInterfaces(p.Host)
	var names []string
	f := diagnosis.Sighting{Suspicion: othersUp, Names: diagnosis.Names{}}
	for _, iface := range down {
		if !wanted(iface) {
			continue
		}
		if names == nil {
			f.Names["interface"] = iface.Name
			mark(f.Names, "unaddressed", len(topology.Routable(iface)) == 0)
		}
		names, f.Evidence = append(names, iface.Name), append(f.Evidence, iface.Source)
	}
	if names != nil {
		f.Title, f.Evidence = listIs(names)+" "+what, f.Evidence[:min(len(names), 8)]
		p.Report(f)
	}
}

func anyStateKnown(host *facts.Host) bool {
	return slices.ContainsFunc(topology.Ports(host), func(port topology.Port) bool { return port.State != "" })
}

var pastedChecks = []diagnosis.Check{noCarrier, rdmaInterfaceDown}

var noCarrier = diagnosis.Check{
	For: condition.NoCarrier, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		if !anyStateKnown(p.Host) {
			reportDownInterfaces(p, "down, with no carrier", func(iface *facts.Interface) bool {
				return !topology.SwitchedOff(iface)
			})
		}
	},
}

var rdmaInterfaceDown = diagnosis.Check{
	For: condition.InterfaceDown, PerHost: true,
	Weight: diagnosis.Weight{Severity: diagnosis.Warning, Confidence: diagnosis.Likely},
	Run: func(p *diagnosis.Pass) {
		switch {
		case !anyStateKnown(p.Host):
			vouchForIPoIB(p)
			reportDownInterfaces(p, "administratively down", topology.SwitchedOff)
		case slices.ContainsFunc(topology.Ports(p.Host), isActive):
			reportDownInterfaces(p, "down, although an RDMA port is active", func(iface *facts.Interface) bool {
				port, known := topology.PortUnder(p.Host, iface.Name, netip.Addr{})
				return !known || isActive(port)
			})
		}
	},
}

// vouchForIPoIB speaks for the IPoIB interfaces that work although their ports were not shown.
func vouchForIPoIB(p *diagnosis.Pass) {
	for i := range p.Host.Network.Interfaces {
		iface := &p.Host.Network.Interfaces[i]
		addresses := topology.Routable(iface)
		if iface.IPoIB != nil && iface.Carrier != nil && !topology.IsDown(iface) && len(addresses) > 0 {
			p.Vouch("%s %v is up", iface.Name, addresses[0].Addr())
		}
	}
}
