package toolruns

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

var arpFlux = diagnosis.Check{
	For: condition.ARPFlux, Weight: diagnosis.Weight{Severity: diagnosis.Fault, Confidence: diagnosis.Likely},
	Run: onEachRun(judgeARP),
}

func judgeARP(t *trial) *diagnosis.Sighting {
	address, err := netip.ParseAddr(t.Address)
	if err != nil || !t.foundNoListener() || t.askedNFS() {
		return nil
	}
	server, owner := t.holderOf(address)
	if partner := t.partner(); partner != nil {
		if listening, err := netip.ParseAddr(partner.Address); partner.Typed && (err != nil || listening.IsUnspecified()) {
			return nil // it listens on every adapter
		}
		if server == nil && partner.host != t.host {
			server = partner.host
		}
	}
	if server == nil || server.Network.Sysctls["net.ipv4.conf.all.arp_ignore"] > 0 {
		return nil
	}
	if f, decided := judgeNeighbour(t, address, server, owner); decided {
		return f
	}
	twins, evidence := adaptersOnOneFabric(server)
	if twins == nil {
		twins, evidence = interfacesInOneSubnet(server, address)
	}
	if twins == nil {
		return nil
	}
	return &diagnosis.Sighting{
		Title:    fmt.Sprintf("The server %s has %s on one fabric, so ARP may have sent %s to the one with no listener", address, diagnosis.List(twins), t.name()),
		Evidence: evidence, Side: diagnosis.Server, Confidence: diagnosis.Possible,
	}
}

// holderOf finds the interface that has an address, on any host of the text.
func (t *trial) holderOf(address netip.Addr) (*facts.Host, *facts.Interface) {
	for _, host := range t.hosts {
		for i := range host.Network.Interfaces {
			if slices.ContainsFunc(host.Network.Interfaces[i].Addresses, func(p netip.Prefix) bool { return p.Addr() == address }) {
				return host, &host.Network.Interfaces[i]
			}
		}
	}
	return nil, nil
}

// judgeNeighbour settles the question where the text shows what the client learnt by ARP.
func judgeNeighbour(t *trial, address netip.Addr, server *facts.Host, owner *facts.Interface) (f *diagnosis.Sighting, decided bool) {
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
				return &diagnosis.Sighting{
					Title:    fmt.Sprintf("ARP for %s was answered by the server's %s, while the address and its listener are on %s", address, i.Name, owner.Name),
					Evidence: []facts.Source{n.Source, i.Source, owner.Source}, Side: diagnosis.Server,
				}, true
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
