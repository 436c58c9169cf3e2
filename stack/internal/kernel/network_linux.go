package kernel

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Interfaces returns the interfaces of this network namespace, and their neighbours.
func Interfaces() ([]facts.Interface, []facts.Neighbour, error) {
	links, err := dump(netlink.LinkList)
	if err != nil {
		return nil, nil, fmt.Errorf("list the interfaces: %w", err)
	}
	addresses, err := dump(func() ([]netlink.Addr, error) { return netlink.AddrList(nil, netlink.FAMILY_ALL) })
	if err != nil {
		return nil, nil, fmt.Errorf("list the addresses: %w", err)
	}
	names := map[int]string{}
	for _, link := range links {
		names[link.Attrs().Index] = link.Attrs().Name
	}
	prefixes := map[int][]netip.Prefix{}
	for _, a := range addresses {
		if a.IPNet != nil {
			bits, _ := a.Mask.Size()
			prefixes[a.LinkIndex] = append(prefixes[a.LinkIndex], netip.PrefixFrom(address(a.IP), bits))
		}
	}
	interfaces := make([]facts.Interface, len(links))
	for i, link := range links {
		interfaces[i] = describeLink(link, names)
		interfaces[i].Addresses = prefixes[link.Attrs().Index]
	}
	return interfaces, neighbours(names), nil
}

// dump asks again when a change interrupted the answer, and in the end takes what it got.
func dump[T any](list func() ([]T, error)) (all []T, err error) {
	for range 3 {
		all, err = list()
		if !errors.Is(err, netlink.ErrDumpInterrupted) {
			return all, err
		}
	}
	return all, nil
}

var stackedKinds = []string{"vlan", "ipoib", "macvlan", "macvtap", "ipvlan", "macsec"}

func describeLink(link netlink.Link, names map[int]string) facts.Interface {
	a := link.Attrs()
	described := facts.Interface{
		Name: a.Name, Kind: link.Type(), MTU: a.MTU, HardwareAddress: a.HardwareAddr.String(),
		Master: names[a.MasterIndex],
		Up:     new(a.RawFlags&unix.IFF_UP != 0), Carrier: new(a.RawFlags&unix.IFF_LOWER_UP != 0),
	}
	// A veth's "parent" is its peer, RDMA does not pass through a tunnel to its parent, and an index of
	// another namespace means nothing in this one.
	if slices.Contains(stackedKinds, link.Type()) && a.ParentIndex != a.Index && a.NetNsID < 0 {
		described.Parent = names[a.ParentIndex]
	}
	if a.EncapType == "infiniband" && link.Type() == "device" { // older kernels give a kind only to children
		described.Kind = "ipoib"
	}
	switch link := link.(type) {
	case *netlink.Vlan:
		described.VLAN = link.VlanId
	case *netlink.Bond:
		described.Bond = &facts.Bond{
			Mode: link.Mode.String(), ActiveSlave: names[link.ActiveSlave], Primary: names[link.Primary],
		}
	}
	return described
}

var neighbourStates = map[int]string{
	netlink.NUD_INCOMPLETE: "INCOMPLETE", netlink.NUD_REACHABLE: "REACHABLE", netlink.NUD_STALE: "STALE",
	netlink.NUD_DELAY: "DELAY", netlink.NUD_PROBE: "PROBE", netlink.NUD_FAILED: "FAILED",
	netlink.NUD_PERMANENT: "PERMANENT",
}

func neighbours(names map[int]string) []facts.Neighbour {
	entries, _ := dump(func() ([]netlink.Neigh, error) { return netlink.NeighList(0, netlink.FAMILY_ALL) })
	var all []facts.Neighbour
	for _, entry := range entries {
		if state := neighbourStates[entry.State]; state != "" && address(entry.IP).IsValid() {
			all = append(all, facts.Neighbour{
				Address: address(entry.IP), Interface: names[entry.LinkIndex],
				HardwareAddress: entry.HardwareAddr.String(), State: state,
			})
		}
	}
	return all
}

// RouteTo looks a destination up as the NFS client does: with no source address.
func RouteTo(destination netip.Addr) (Route, error) {
	var options netlink.RouteGetOptions
	if zone := destination.Zone(); zone != "" {
		if _, err := fmt.Sscan(zone, &options.OifIndex); err != nil {
			options.Oif = zone
		}
	}
	routes, err := netlink.RouteGetWithOptions(destination.AsSlice(), &options)
	if err != nil {
		return Route{}, err
	} else if len(routes) == 0 {
		return Route{}, unix.ENETUNREACH
	}
	route := routes[0]
	link, err := netlink.LinkByIndex(route.LinkIndex)
	if err != nil {
		return Route{}, fmt.Errorf("name interface %d: %w", route.LinkIndex, err)
	}
	return Route{
		Interface: link.Attrs().Name, Source: address(route.Src), Gateway: address(route.Gw),
		Local: route.Type == unix.RTN_LOCAL,
	}, nil
}

func address(ip net.IP) netip.Addr {
	parsed, _ := netip.AddrFromSlice(ip)
	return parsed.Unmap()
}
