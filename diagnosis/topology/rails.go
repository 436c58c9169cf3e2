package topology

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// PairAddresses returns rails that use each of the addresses at least once, the first remote one first. The pairs that
// are known to be connected are taken as they are. The rest are spread evenly, within a subnet where there is one.
func PairAddresses(host *facts.Host, locals, remotes []netip.Addr, connected []facts.Rail) []facts.Rail {
	var rails []facts.Rail
	uses := map[netip.Addr]int{}
	add := func(local, remote netip.Addr) {
		if rail := (facts.Rail{Local: local, Address: remote}); !slices.Contains(rails, rail) {
			rails = append(rails, rail)
			uses[local]++
			uses[remote]++
		}
	}
	leastUsed := func(candidates []netip.Addr, fits func(netip.Addr) bool) netip.Addr {
		fitting := slices.DeleteFunc(slices.Clone(candidates), func(a netip.Addr) bool { return !fits(a) })
		if len(fitting) == 0 {
			fitting = candidates
		}
		return slices.MinFunc(fitting, func(a, b netip.Addr) int { return cmp.Compare(uses[a], uses[b]) })
	}

	for _, rail := range connected {
		if slices.Contains(locals, rail.Local) && slices.Contains(remotes, rail.Address) {
			add(rail.Local, rail.Address)
		}
	}
	for _, remote := range remotes {
		switch {
		case len(locals) == 0:
			add(netip.Addr{}, remote)
		case uses[remote] == 0:
			add(leastUsed(locals, func(local netip.Addr) bool { return inSubnetOf(host, local, remote) }), remote)
		}
	}
	for _, local := range locals {
		if uses[local] == 0 && len(remotes) > 0 {
			add(local, leastUsed(remotes, func(remote netip.Addr) bool { return inSubnetOf(host, local, remote) }))
		}
	}
	slices.SortStableFunc(rails, func(a, b facts.Rail) int {
		return cmp.Or(
			cmp.Compare(slices.Index(remotes, a.Address), slices.Index(remotes, b.Address)), a.Local.Compare(b.Local))
	})
	return rails
}

func inSubnetOf(host *facts.Host, local, remote netip.Addr) bool {
	return FindInterface(host, func(p netip.Prefix) bool { return p.Addr() == local && p.Contains(remote) }) != nil
}

// PathFrom returns the path of a connection that is bound to a local address. The connection manager then takes
// the interface that holds the address, whichever the route names. route is the path of an unbound one.
func PathFrom(host *facts.Host, route *facts.Path, server, local netip.Addr) *facts.Path {
	if route == nil {
		return nil
	}
	holder := HolderOf(host, local)
	if holder == nil {
		return &facts.Path{
			RouteError: "no interface has the mount's local address " + local.String(),
			Source:     facts.Source{Name: "localports", Text: local.String()},
		}
	}
	path := &facts.Path{Interfaces: []string{holder.Name}, SourceAddress: local, Source: holder.Source}
	if len(route.Interfaces) > 0 && route.Interfaces[0] == holder.Name {
		path.Gateway, path.RouteError, path.Source = route.Gateway, route.RouteError, route.Source
	}
	Follow(host, path, server, local)
	return path
}
