package toolruns

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// arpFlux looks for a server whose other adapter, which has no listener, may have answered ARP.
func arpFlux(t *trial) *sighting {
	address, err := netip.ParseAddr(t.Address)
	if err != nil || !t.outcome().Is(outcome.NoListener) || t.askedNFS() {
		return nil
	}
	server, owner := t.holderOf(address)
	if partner := t.partner(); partner != nil {
		listening, err := netip.ParseAddr(partner.Address)
		if partner.Typed && (err != nil || listening.IsUnspecified()) {
			return nil // It listens on every adapter.
		}
		if server == nil && partner.host != t.host {
			server = partner.host
		}
	}
	if server == nil || server.Network.Sysctls["net.ipv4.conf.all.arp_ignore"] > 0 {
		return nil
	}
	s, decided := judgeNeighbour(t, address, server, owner)
	if !decided {
		s = suspectTwoAdapters(t, address, server)
	}
	if s != nil {
		s.Severity, s.Side = diagnosis.Fault, diagnosis.Server
	}
	return s
}

func suspectTwoAdapters(t *trial, address netip.Addr, server *facts.Host) *sighting {
	names, evidence := adaptersOnOneFabric(server)
	if names == nil {
		names, evidence = interfacesInOneSubnet(server, address)
	}
	if names == nil {
		return nil
	}
	s := seen(condition.ARPFlux, "The server %s has %s on one fabric, so ARP may have sent %s to the one with no "+
		"listener", address, diagnosis.List(names), t.name())
	s.Detail = "The other possible cause is that the test's server was not running."
	s.Evidence = evidence
	s.Confidence = diagnosis.Possible
	return s
}

// holderOf finds the interface that has an address, on any host of the text.
func (t *trial) holderOf(address netip.Addr) (*facts.Host, *facts.Interface) {
	isAddress := func(p netip.Prefix) bool { return p.Addr() == address }
	for _, host := range t.hosts {
		for i := range host.Network.Interfaces {
			if slices.ContainsFunc(host.Network.Interfaces[i].Addresses, isAddress) {
				return host, &host.Network.Interfaces[i]
			}
		}
	}
	return nil, nil
}

// judgeNeighbour settles the question where the text shows what the client learnt by ARP.
func judgeNeighbour(t *trial, address netip.Addr, server *facts.Host, owner *facts.Interface) (*sighting, bool) {
	decided := false
	for _, n := range t.host.Network.Neighbours {
		if n.Address != address || owner == nil {
			continue
		}
		for _, i := range server.Network.Interfaces {
			switch {
			case !samePort(n.HardwareAddress, i.HardwareAddress):
			case samePort(i.HardwareAddress, owner.HardwareAddress):
				decided = true
			default:
				s := seen(condition.ARPFlux, "The server's %s answered ARP for %s, whose listener is on %s",
					i.Name, address, owner.Name)
				s.Evidence = []facts.Source{n.Source, i.Source, owner.Source}
				s.Confidence = diagnosis.Likely
				return s, true
			}
		}
	}
	return nil, decided
}

// samePort compares MAC addresses, or the GUIDs that end two IPoIB addresses. ifconfig prints that GUID as zeros.
func samePort(a, b string) bool {
	const guid = len("00:02:c9:03:00:01:e3:87")
	a, b = a[max(len(a)-guid, 0):], b[max(len(b)-guid, 0):]
	return strings.Trim(a, "0:") != "" && strings.EqualFold(a, b)
}

// adaptersOnOneFabric looks for active ports of different devices under one subnet manager.
func adaptersOnOneFabric(host *facts.Host) (names []string, evidence []facts.Source) {
	first := map[int]facts.Device{}
	for _, device := range host.Devices {
		for _, port := range device.Ports {
			if port.State != facts.PortActive || port.SMLID == nil || *port.SMLID == 0 {
				continue
			}
			other, found := first[*port.SMLID]
			if !found {
				first[*port.SMLID] = device
			} else if other.Name != device.Name {
				return []string{other.Name, device.Name}, []facts.Source{other.Source, device.Source}
			}
		}
	}
	return nil, nil
}

func interfacesInOneSubnet(host *facts.Host, address netip.Addr) (names []string, evidence []facts.Source) {
	for _, i := range host.Network.Interfaces {
		if slices.ContainsFunc(i.Addresses, func(p netip.Prefix) bool { return p.Contains(address) }) {
			names, evidence = append(names, i.Name), append(evidence, i.Source)
		}
	}
	if len(names) < 2 {
		return nil, nil
	}
	return names, evidence
}
