package checks

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// A cluster has thousands of hosts, so what a check needs of the others is gathered once for them all.

// allHosts returns the host and its peers, in the order of their names.
func allHosts(p *diagnosis.Pass) []*facts.Host {
	hosts := append([]*facts.Host{p.Host}, p.Peers...)
	slices.SortStableFunc(hosts, func(a, b *facts.Host) int { return strings.Compare(a.Name, b.Name) })
	return hosts
}

// hostSample keeps two hosts of each kind, so that one of them is another than the host being judged.
type hostSample map[string][]*facts.Host

func (s hostSample) takes(host *facts.Host, kind string) bool {
	if len(s[kind]) == 2 || slices.Contains(s[kind], host) {
		return false
	}
	s[kind] = append(s[kind], host)
	return true
}

// subnetsOf takes nil for an interface that was not shown.
func subnetsOf(iface *facts.Interface) (subnets []netip.Prefix) {
	if iface == nil {
		return nil
	}
	for _, prefix := range topology.Routable(iface) {
		subnets = append(subnets, prefix.Masked())
	}
	return subnets
}

func shareSubnet(a, b *facts.Interface) bool {
	for _, prefix := range topology.Routable(a) {
		if slices.ContainsFunc(b.Addresses, prefix.Overlaps) {
			return true
		}
	}
	return false
}

// neighbourEntry is a line of a host's neighbour table.
type neighbourEntry struct {
	host *facts.Host
	*facts.Neighbour
}

// neighbourEntriesFor returns what the other hosts have learnt of the interface's addresses.
func neighbourEntriesFor(p *diagnosis.Pass, iface *facts.Interface) (entries []neighbourEntry) {
	type key struct{}
	byAddress := diagnosis.Remember(p, key{}, func() map[netip.Addr][]neighbourEntry {
		all := map[netip.Addr][]neighbourEntry{}
		for _, host := range allHosts(p) {
			for i := range host.Network.Neighbours {
				n := &host.Network.Neighbours[i]
				all[n.Address] = append(all[n.Address], neighbourEntry{host, n})
			}
		}
		return all
	})
	for _, prefix := range topology.Routable(iface) {
		entries = append(entries, byAddress[prefix.Addr()]...)
	}
	return slices.DeleteFunc(entries, func(e neighbourEntry) bool { return e.host == p.Host })
}
