package checks

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// ownAddress returns the address that an attachment's connections come from.
func ownAddress(p *diagnosis.Pass, a topology.Attachment) netip.Addr {
	if path := pathOf(p); path != nil {
		return path.SourceAddress
	}
	return topology.Routable(a.Interface)[0].Addr()
}

var roceChecks = []diagnosis.Check{noGID, roceV1, interfaceMTU, softRoCEBelow}

var noGID = diagnosis.Check{
	For: condition.NoGID, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		for _, a := range attachmentsInScope(p) {
			if a.Port.RoCEOff {
				reportRoCEOff(p, a.Port)
				continue
			}
			address := ownAddress(p, a)
			// Pasted text shows a part of the table, if any; the observer's GIDs name their interface.
			tableSeen := len(a.Port.GIDs) > 0 && (p.Host.Run != nil || a.Port.GIDs[0].Interface != "")
			if a.Port.Fabric() != topology.RoCE || !isActive(a.Port) || !tableSeen ||
				!address.IsValid() || topology.IsDown(a.Interface) {
				continue
			}
			if gid := topology.GIDFor(a.Port.Port, address, a.Interface.Name); gid != nil {
				p.Clear("%v has GID %d for %v", a.Port, gid.Index, address)
				continue
			}
			f := diagnosis.Sighting{
				Title:    fmt.Sprintf("%v has no GID for %v on %s", a.Port, address, a.Interface.Name),
				Evidence: evidence(a.Interface.Source), Names: portNames(a.Port), Suspicion: p.Target == nil,
			}
			for _, gid := range a.Port.GIDs[:min(len(a.Port.GIDs), 6)] {
				f.Evidence = append(f.Evidence, gid.Source)
			}
			reportRDMAOnly(p, f)
		}
	},
}

func reportRoCEOff(p *diagnosis.Pass, port topology.Port) {
	const seen = "the GID table is empty, and cap_mask lacks the connection manager"
	f := diagnosis.Sighting{
		Condition: condition.RoCEOff, Title: port.String() + " has no GIDs at all: RoCE is switched off on it",
		Evidence: evidence(facts.Source{Name: port.String(), Text: seen}),
		Names:    diagnosis.Names{"pci": port.Device.PCIAddress},
	}
	if p.Target == nil && hasOtherPort(p.Host, port) {
		f.Severity = diagnosis.Info
	}
	reportRDMAOnly(p, f)
}

var roceV1 = diagnosis.Check{
	For: condition.RoCEV1, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		path := pathOf(p)
		port, ok := pathPort(p)
		if !ok || path.Fabric != topology.RoCE || path.GID == nil || path.GID.Type != facts.GIDRoCEv1 {
			return
		}
		f := diagnosis.Sighting{Evidence: evidence(path.GID.Source, path.Source), Names: portNames(port)}
		hasV2 := offers(port.Port, facts.GIDRoCEv2)
		mark(f.Names, "only_v1", !hasV2)
		switch {
		case path.Gateway.IsValid() && hasV2:
			return // behind a router the kernel takes v2, whatever the default
		case path.Gateway.IsValid():
			f.Title = fmt.Sprintf("%v has only RoCE v1, which cannot cross the router %v", port, path.Gateway)
		case serverLacksV1(p):
			f.Title = fmt.Sprintf("%v connects with RoCE v1, and the server has only v2", port)
		default:
			f.Title = fmt.Sprintf("%v connects with RoCE v1, which the server must offer too", port)
			f.Severity = diagnosis.Info
			if probeFailed(p) {
				f.Severity, f.Confidence, f.Suspicion = diagnosis.Warning, diagnosis.Possible, true
			}
		}
		reportRDMAOnly(p, f)
	},
}

func offers(port *facts.Port, gidType string) bool {
	return slices.ContainsFunc(port.GIDs, func(gid facts.GID) bool { return gid.Type == gidType })
}

func serverLacksV1(p *diagnosis.Pass) bool {
	for _, peer := range p.Peers {
		for _, a := range topology.Attachments(peer) {
			if topology.GIDFor(a.Port.Port, p.Target.Address, a.Interface.Name) != nil {
				return offers(a.Port.Port, facts.GIDRoCEv2) && !offers(a.Port.Port, facts.GIDRoCEv1)
			}
		}
	}
	return false
}

var interfaceMTU = diagnosis.Check{
	For: condition.InterfaceMTU, Weight: unlessReads,
	Run: func(p *diagnosis.Pass) {
		for _, a := range attachmentsInScope(p) {
			if a.Port.Fabric() != topology.RoCE || a.Interface.MTU == 0 {
				continue
			}
			packet := topology.RoCEMTU(a.Interface.MTU)
			for _, name := range a.Chain[1:] {
				lower := p.Host.Interface(name)
				if lower != nil && lower.MTU > 0 && topology.RoCEMTU(lower.MTU) < packet {
					p.Report(diagnosis.Sighting{
						Title: fmt.Sprintf("%s has MTU %d, but %s under it only %d: large RoCE packets do not fit",
							a.Interface.Name, a.Interface.MTU, name, lower.MTU),
						Evidence: evidence(a.Interface.Source, lower.Source),
						Names:    diagnosis.Names{"interface": name, "mtu": a.Interface.MTU},
					})
				}
			}
			// Someone who sets 4096 wants packets of that size, and gets half.
			if next := 2 * packet; packet > 0 && next <= 4096 && a.Interface.MTU >= next {
				p.Report(diagnosis.Sighting{
					Title: fmt.Sprintf("%s has MTU %d, which leaves RoCE packets of %d bytes; %d would allow %d",
						a.Interface.Name, a.Interface.MTU, packet, next+topology.RoCEHeaders, next),
					Evidence: evidence(a.Interface.Source), Severity: diagnosis.Info,
					Names: diagnosis.Names{"interface": a.Interface.Name, "mtu": next + topology.RoCEHeaders},
				})
			}
		}
	},
}

var softRoCEBelow = diagnosis.Check{
	For: condition.SoftRoCEMisplaced, Weight: unlessConnects,
	Run: func(p *diagnosis.Pass) {
		for _, a := range attachmentsInScope(p) {
			receiver := a.Interface.Name
			if a.Interface.Kind == "vlan" {
				receiver = a.Interface.Parent
			}
			own := a.Port.Interface
			soft := drivers.OfDevice(a.Port.Device).Module == drivers.SoftRoCE
			if !soft || !slices.Contains(a.Chain[1:], own) || own == receiver {
				continue
			}
			reportRDMAOnly(p, diagnosis.Sighting{
				Title: fmt.Sprintf("%s is Soft-RoCE on %s, but packets arrive on %s above it",
					a.Port.Device.Name, own, receiver),
				Names:     diagnosis.Names{"device": a.Port.Device.Name, "interface": receiver},
				Evidence:  evidence(a.Interface.Source),
				Suspicion: p.Target == nil && len(attachmentsInScope(p)) > 1,
			})
		}
	},
}
