package topology

import (
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// LookUp routes a server by the host's recorded table, and returns nil if there is none.
func LookUp(host *facts.Host, server netip.Addr) *facts.Path {
	plain := server.WithZone("")
	if server.IsLoopback() || HolderOf(host, plain) != nil {
		return &facts.Path{Interfaces: []string{"lo"}, SourceAddress: plain, Local: true}
	}
	var best *facts.Route
	known := false
	for i := range host.Network.Routes {
		route := &host.Network.Routes[i]
		known = known || route.Destination.Addr().Is4() == server.Is4()
		otherZone := host.Interface(server.Zone()) != nil && route.Interface != server.Zone()
		if !route.Destination.Contains(plain) || otherZone {
			continue
		}
		if best == nil || route.Destination.Bits() > best.Destination.Bits() ||
			route.Destination.Bits() == best.Destination.Bits() && route.Metric < best.Metric {
			best = route
		}
	}
	switch {
	case !known:
		return nil
	case best == nil:
		const unreachable = "network is unreachable"
		return &facts.Path{
			RouteError: unreachable,
			Source:     facts.Source{Name: "routing table", Text: "no entry covers " + server.String()},
		}
	}
	path := &facts.Path{Interfaces: []string{best.Interface}, Gateway: best.Gateway, Source: best.Source}
	if iface := host.Interface(best.Interface); iface != nil {
		path.SourceAddress = addressTowards(iface, plain, best.Gateway)
	}
	return path
}

// Follow completes a path that holds only the routing decision. mountSource is the address that an
// existing mount was made from, if any.
func Follow(host *facts.Host, path *facts.Path, server, mountSource netip.Addr) {
	server = server.WithZone("")
	intended := intendedInterface(host, server, mountSource)
	if path.Local {
		// The connection manager binds to the interface that holds the address, not to lo.
		if holder := HolderOf(host, server); holder != nil {
			path.Interfaces, path.SourceAddress = []string{holder.Name}, server
		}
	} else if intended != nil && lostRoute(host, path, intended) {
		if len(path.Interfaces) > 0 {
			path.Detour = path.Interfaces[0]
		}
		path.Interfaces, path.Gateway = []string{intended.Name}, netip.Addr{}
		path.SourceAddress = addressTowards(intended, server, mountSource)
	}
	if len(path.Interfaces) == 0 {
		return
	}

	top := path.Interfaces[0]
	chain, port := descend(host, top, path.SourceAddress)
	path.Interfaces = chain
	if port.Port == nil {
		return
	}
	path.Device, path.Port, path.Fabric = port.Device.Name, port.Number, port.Fabric()
	switch path.Fabric {
	case RoCE:
		path.GID = GIDFor(port.Port, path.SourceAddress, top)
		if iface := host.Interface(top); iface != nil {
			path.MTU = RoCEMTU(iface.MTU)
		}
	case InfiniBand:
		path.MTU = port.ActiveMTU
		if len(port.GIDs) > 0 {
			path.GID = &port.GIDs[0]
		}
	}
}

// lostRoute reports whether the path avoids the intended interface only because that is down or lacks its route.
func lostRoute(host *facts.Host, path *facts.Path, intended *facts.Interface) bool {
	if path.RouteError != "" {
		return true
	}
	if !IsDown(intended) || path.Interfaces[0] == intended.Name {
		return false
	}
	_, routeHasRDMA := PortUnder(host, path.Interfaces[0], path.SourceAddress)
	_, intendedHasRDMA := PortUnder(host, intended.Name, netip.Addr{})
	return intendedHasRDMA && !routeHasRDMA
}

// intendedInterface returns the interface that holds the mount's own address or the server's subnet.
func intendedInterface(host *facts.Host, server, mountSource netip.Addr) *facts.Interface {
	if holder := HolderOf(host, mountSource.WithZone("")); holder != nil {
		return holder
	}
	return FindInterface(host, func(p netip.Prefix) bool {
		return !p.Addr().IsLinkLocalUnicast() && p.Contains(server)
	})
}

// HolderOf returns the interface that has an address, or nil.
func HolderOf(host *facts.Host, address netip.Addr) *facts.Interface {
	return FindInterface(host, func(p netip.Prefix) bool { return p.Addr() == address })
}

// FindInterface returns the first interface with an address that matches, or nil.
func FindInterface(host *facts.Host, matches func(netip.Prefix) bool) *facts.Interface {
	for i := range host.Network.Interfaces {
		if iface := &host.Network.Interfaces[i]; slices.ContainsFunc(iface.Addresses, matches) {
			return iface
		}
	}
	return nil
}

// addressTowards picks an interface's address in the subnet of the server or of near, or else its
// first of the right family.
func addressTowards(iface *facts.Interface, server, near netip.Addr) netip.Addr {
	for _, prefix := range iface.Addresses {
		if prefix.Contains(server) || prefix.Contains(near) && !near.IsLinkLocalUnicast() {
			return prefix.Addr()
		}
	}
	for _, prefix := range Routable(iface) {
		if prefix.Addr().Is4() == server.Is4() {
			return prefix.Addr()
		}
	}
	return netip.Addr{}
}
