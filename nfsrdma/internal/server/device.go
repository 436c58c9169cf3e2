package server

import (
	"fmt"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/topology"
)

// silences are the ways in which a client sees a server whose RDMA side is dead.
var silences = []string{
	"traffic.no-answer", "traffic.connect-failed", "traffic.trace-no-answer", "traffic.retry-exceeded",
	"nfs.mount-hangs", "nfs.not-responding",
}

const listenerProvesNothing = "nfsd accepts an RDMA listener whether or not a device is behind it, so portlist looks right " +
	"and TCP works while RDMA clients get no answer."

func deviceChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		For: condition.NoDevice, Weight: diagnosis.Weight{Side: diagnosis.Server},
		Run: onServer(noDevice),
	}, {
		For: condition.PortDown, Weight: diagnosis.Weight{Side: diagnosis.Server},
		Run: onServer(noActivePort),
	}, {
		For: condition.ServerAddressNotRDMA,
		Run: onServer(addressNotRDMA),
	}}
}

func noDevice(p *diagnosis.Pass, s *facts.Server) {
	if p.Host.DeviceList == nil || len(p.Host.Devices) > 0 || !listens(s) && len(visitors(p)) == 0 {
		return
	}
	_, seen := rdmaPorts(s)
	p.Report(diagnosis.Sighting{
		Title: "There is no RDMA device behind nfsd on " + hostName(p.Host), Evidence: append(seen, *p.Host.DeviceList),
	})
}

func isActive(port topology.Port) bool { return port.State == facts.PortActive }

// portsUnder returns the RDMA ports that serve an interface, through any VLAN and bond.
func portsUnder(host *facts.Host, top *facts.Interface) []topology.Port {
	names := []string{top.Name}
	for i := 0; i < len(names); i++ {
		upper := host.Interface(names[i])
		for _, lower := range host.Network.Interfaces {
			if (lower.Master == names[i] || upper != nil && upper.Parent == lower.Name) && !slices.Contains(names, lower.Name) {
				names = append(names, lower.Name)
			}
		}
	}
	return slices.DeleteFunc(topology.Ports(host), func(d topology.Port) bool {
		return !slices.Contains(names, d.Interface) &&
			!slices.ContainsFunc(d.GIDs, func(gid facts.GID) bool { return slices.Contains(names, gid.Interface) })
	})
}

func noActivePort(p *diagnosis.Pass, s *facts.Server) {
	if !listens(s) || p.Host.DeviceList == nil {
		return
	}
	// A spare port that is down is nobody's business, so judge those that clients use where that is known.
	groups := [][]topology.Port{topology.Ports(p.Host)}
	for _, v := range visitors(p) {
		if own := interfaceWith(p.Host, v.address); own != nil && !v.works() {
			groups = append(groups, portsUnder(p.Host, own))
		}
	}
	for _, ports := range groups {
		if len(ports) > 0 && !slices.ContainsFunc(ports, func(d topology.Port) bool { return isActive(d) || d.State == "" }) {
			p.Report(diagnosis.Sighting{
				Title:    fmt.Sprintf("nfsd on %s listens for RDMA, but %s is %s", hostName(p.Host), ports[0], ports[0].State),
				Evidence: []facts.Source{ports[0].Source},
			})
			return
		}
	}
}

func addressNotRDMA(p *diagnosis.Pass, _ *facts.Server) {
	// Only a live run ties every port to its interface.
	if p.Host.Run == nil || len(p.Host.Devices) == 0 {
		return
	}
	for _, v := range visitors(p) {
		own := interfaceWith(p.Host, v.address)
		if own == nil || own.IPoIB != nil || len(portsUnder(p.Host, own)) > 0 || v.works() || v.probe().Connected() {
			continue
		}
		p.Report(diagnosis.Sighting{
			Title:    fmt.Sprintf("%s is on %s of %s, which no RDMA device serves", v.address, own.Name, hostName(p.Host)),
			Evidence: []facts.Source{own.Source, v.source},
		})
	}
}
