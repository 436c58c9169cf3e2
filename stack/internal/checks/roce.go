package checks

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/internal/drivers"
)

// ownAddress returns the address that an attachment's connections come from.
func ownAddress(p *diagnosis.Pass, a topology.Attachment) netip.Addr {
	if path := pathOf(p); path != nil {
		return path.SourceAddress
	}
	return topology.Routable(a.Interface)[0].Addr()
}

var noGID = diagnosis.Check{
	For: condition.NoGID,
	Run: func(p *diagnosis.Pass) {
		for _, a := range attachmentsInScope(p) {
			if a.Port.RoCEOff {
				reportRoCEOff(p, a.Port)
				continue
			}
			address := ownAddress(p, a)
			// Pasted text shows a part of the table, if any; the observer's GIDs name their interface.
			tableSeen := len(a.Port.GIDs) > 0 && (p.Host.Run != nil || a.Port.GIDs[0].Interface != "")
			if a.Port.Fabric() != topology.RoCE || !isActive(a.Port) || !tableSeen || !address.IsValid() || topology.IsDown(a.Interface) {
				continue
			}
			if gid := topology.GIDFor(a.Port.Port, address, a.Interface.Name); gid != nil {
				p.Clear("%v has GID %d for %v", a.Port, gid.Index, address)
				continue
			}
			f := diagnosis.Sighting{Title: fmt.Sprintf("%v has no GID for %v on %s", a.Port, address, a.Interface.Name), Evidence: evidence(a.Interface.Source)}
			for _, gid := range a.Port.GIDs[:min(len(a.Port.GIDs), 6)] {
				f.Evidence = append(f.Evidence, gid.Source)
			}
			f.Suspicion = p.Target == nil
			reportObstacle(p, f)
		}
	},
}

func reportRoCEOff(p *diagnosis.Pass, port topology.Port) {
	f := diagnosis.Sighting{
		Title:       fmt.Sprintf("%v has no GIDs at all: RoCE is switched off on it", port),
		Explanation: "With RoCE off, and in switchdev mode, an mlx5 device stays in the list for raw Ethernet programs. It takes no connections.",
		Evidence:    evidence(facts.Source{Name: port.String(), Text: "the GID table is empty, and cap_mask lacks the connection manager"}),
		Fix: []string{fmt.Sprintf("Switch it on, which resets the adapter:  devlink dev param set %s name enable_roce value true cmode driverinit && devlink dev reload %[1]s",
			"pci/"+word(port.Device.PCIAddress, "ADDRESS"))},
	}
	if p.Target == nil && hasOtherPort(p.Host, port) {
		f.Severity = diagnosis.Info
	}
	reportObstacle(p, f)
}

var roceV1 = diagnosis.Check{
	For: condition.RoCEV1,
	Run: func(p *diagnosis.Pass) {
		path := pathOf(p)
		port, ok := pathPort(p)
		if !ok || path.Fabric != topology.RoCE || path.GID == nil || path.GID.Type != facts.GIDRoCEv1 {
			return
		}
		f := diagnosis.Sighting{Evidence: evidence(path.GID.Source, path.Source)}
		hasV2 := offers(port.Port, facts.GIDRoCEv2)
		if hasV2 {
			f.Fix = []string{fmt.Sprintf("Choose v2:  echo 'RoCE v2' > %s",
				diagnosis.Shell(fmt.Sprintf("/sys/kernel/config/rdma_cm/%s/ports/%d/default_roce_mode", port.Device.Name, port.Number)))}
		}
		switch {
		case path.Gateway.IsValid() && hasV2:
			return // behind a router the kernel takes v2, whatever the default
		case path.Gateway.IsValid():
			f.Title = fmt.Sprintf("%v has only RoCE v1, which cannot cross the router %v", port, path.Gateway)
		case serverLacksV1(p):
			f.Title = fmt.Sprintf("%v connects with RoCE v1, and the server has only v2", port)
		default:
			f.Title, f.Severity = fmt.Sprintf("%v connects with RoCE v1, which the server must offer too", port), diagnosis.Info
			if p.Target.Probe != nil && p.Target.Probe.NotRun == "" && !rdmaWorks(p) {
				f.Severity, f.Confidence, f.Suspicion = diagnosis.Warning, diagnosis.Possible, true
			}
		}
		reportObstacle(p, f)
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
	For: condition.InterfaceMTU,
	Run: func(p *diagnosis.Pass) {
		for _, a := range attachmentsInScope(p) {
			if a.Port.Fabric() != topology.RoCE || a.Interface.MTU == 0 {
				continue
			}
			packet := topology.RoCEMTU(a.Interface.MTU)
			for _, name := range a.Chain[1:] {
				if lower := p.Host.Interface(name); lower != nil && lower.MTU > 0 && topology.RoCEMTU(lower.MTU) < packet {
					p.Report(diagnosis.Sighting{
						Title:    fmt.Sprintf("%s has MTU %d, but %s under it only %d: large RoCE packets do not fit", a.Interface.Name, a.Interface.MTU, name, lower.MTU),
						Fix:      []string{fmt.Sprintf("Raise it:  ip link set %s mtu %d", diagnosis.Shell(name), a.Interface.MTU)},
						Evidence: evidence(a.Interface.Source, lower.Source), Suspicion: p.Proven(diagnosis.Reading),
					})
				}
			}
			// Someone who sets 4096 wants packets of that size, and gets half.
			if next := 2 * packet; packet > 0 && next <= 4096 && a.Interface.MTU >= next {
				p.Report(diagnosis.Sighting{
					Title: fmt.Sprintf("%s has MTU %d, which leaves RoCE packets of %d bytes; %d would allow %d",
						a.Interface.Name, a.Interface.MTU, packet, next+topology.RoCEHeaders, next),
					Evidence: evidence(a.Interface.Source), Severity: diagnosis.Info,
				})
			}
		}
	},
}

var softRoCEBelow = diagnosis.Check{
	For: condition.SoftRoCEMisplaced,
	Run: func(p *diagnosis.Pass) {
		for _, a := range attachmentsInScope(p) {
			receiver := a.Interface.Name
			if a.Interface.Kind == "vlan" {
				receiver = a.Interface.Parent
			}
			own := a.Port.Interface
			if drivers.OfDevice(a.Port.Device).Module != drivers.SoftRoCE || !slices.Contains(a.Chain[1:], own) || own == receiver {
				continue
			}
			reportObstacle(p, diagnosis.Sighting{
				Title: fmt.Sprintf("%s is Soft-RoCE on %s, but packets arrive on %s above it", a.Port.Device.Name, own, receiver),
				Fix: []string{fmt.Sprintf("Make the device again there:  rdma link delete %s && rdma link add %[1]s type rxe netdev %s",
					diagnosis.Shell(a.Port.Device.Name), diagnosis.Shell(receiver))},
				Evidence:  evidence(a.Interface.Source),
				Suspicion: p.Target == nil && len(attachmentsInScope(p)) > 1,
			})
		}
	},
}
