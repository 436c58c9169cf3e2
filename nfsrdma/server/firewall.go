package server

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/firewall"
)

// FirewallPackets lists the ways in for RDMA clients, or for the one that was asked about. It lists none if
// one of them is a real adapter, whose traffic the host's firewall never sees.
func FirewallPackets(host *facts.Host) []facts.FirewallTest {
	s := host.Server
	listeners, _ := rdmaPorts(s)
	if len(listeners) == 0 {
		return nil
	}
	var packets []facts.FirewallTest
	for _, iface := range host.Network.Interfaces {
		for _, own := range topology.Routable(&iface) {
			packet := facts.FirewallTest{
				Interface: iface.Name, Server: own.Addr(), Protocol: "udp", Port: facts.RoCEPort,
			}
			port, served := topology.PortUnder(host, iface.Name, own.Addr())
			if !served || !isActive(port) || !leadsToAsked(s, iface.Name, own.Addr()) {
				continue
			}
			if s.Asked != nil {
				packet.Client = s.Asked.Address
			}
			switch driver := port.Device.Driver; {
			case iface.Master != "": // in a VRF the rules see another interface's name
				return nil
			case driver == "rdma_rxe":
				packets = append(packets, packet)
			case driver == "siw":
				for _, listener := range listeners {
					packet.Protocol, packet.Port = "tcp", listener
					packets = append(packets, packet)
				}
			default:
				return nil
			}
		}
	}
	return packets
}

func leadsToAsked(s *facts.Server, iface string, own netip.Addr) bool {
	if s.Asked == nil {
		return true
	}
	path := s.Asked.Path
	return path != nil && !path.Local && slices.Index(path.Interfaces, iface) == 0 && own.Is4() == s.Asked.Address.Is4()
}

// checkFirewall reports only a firewall that closes every way in, since a site may well close some.
func checkFirewall(p *diagnosis.Pass, s *facts.Server) {
	tests := inspection(s).Firewall
	if len(tests) == 0 {
		return
	}
	with := func(outcome facts.FirewallOutcome) bool {
		return slices.ContainsFunc(tests, func(t facts.FirewallTest) bool { return t.Outcome == outcome })
	}
	first := tests[0]
	packets := fmt.Sprintf("%s port %d", strings.ToUpper(first.Protocol), first.Port)
	switch {
	case with(facts.FirewallPasses) && s.Asked != nil:
		p.Vouch("nftables lets %s through", packets)
	case with(facts.FirewallPasses):
		p.Clear("nftables lets %s through", packets)
	case with(facts.FirewallUndecided) && s.Asked != nil:
		p.Skip("the firewall's rules do not tell what becomes of %s", packets)
	case with(facts.FirewallDrops) && !with(facts.FirewallUndecided):
		f := diagnosis.Sighting{
			Title:    fmt.Sprintf("The firewall of %s drops %s on %s", hostName(p.Host), packets, first.Interface),
			Evidence: []facts.Source{first.Source},
			Names:    firewall.FixNames(&first),
		}
		if first.Client.IsValid() {
			f.Title += " for " + first.Client.String()
		}
		p.Report(f)
	}
}
