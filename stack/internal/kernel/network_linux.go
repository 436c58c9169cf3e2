package kernel

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Interfaces returns the interfaces of this network namespace, and their neighbours.
func Interfaces() ([]facts.Interface, []facts.Neighbour, error) {
	links, err := dump(func() ([]netlink.Link, error) { return askLinks(0) })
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

// askLinks returns the link of that index, or all for 0.
func askLinks(index int) ([]netlink.Link, error) {
	replies, askErr := linkRequest(index).Execute(unix.NETLINK_ROUTE, unix.RTM_NEWLINK)
	links := make([]netlink.Link, len(replies))
	for i, reply := range replies {
		var err error
		if links[i], err = netlink.LinkDeserialize(nil, reply); err != nil {
			return nil, err
		}
	}
	return links, askErr
}

// linkRequest differs from the library's, which also asks for each virtual function. For those mlx5 calls its
// firmware, with the lock held that all changes to the network need.
func linkRequest(index int) *nl.NetlinkRequest {
	flags := unix.NLM_F_ACK
	if index == 0 {
		flags = unix.NLM_F_DUMP
	}
	link := nl.NewIfInfomsg(unix.AF_UNSPEC)
	link.Index = int32(index)
	request := nl.NewNetlinkRequest(unix.RTM_GETLINK, flags)
	request.AddData(link)
	// With no filter at all, the kernel sizes a dump's buffer for an ordinary link.
	const skipStatistics = 1 << 3 // RTEXT_FILTER_SKIP_STATS
	request.AddData(nl.NewRtAttr(unix.IFLA_EXT_MASK, nl.Uint32Attr(skipStatistics)))
	return request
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
		described.VLAN, described.EgressPriorities = link.VlanId, map[int]int{}
		for from, to := range link.EgressQosMap {
			described.EgressPriorities[int(from)] = int(to)
		}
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
			link, err := net.InterfaceByName(zone)
			if err != nil {
				return Route{}, err
			}
			options.OifIndex = link.Index
		}
	}
	routes, err := netlink.RouteGetWithOptions(destination.AsSlice(), &options)
	if err != nil {
		return Route{}, err
	} else if len(routes) == 0 {
		return Route{}, unix.ENETUNREACH
	}
	route := routes[0]
	links, err := askLinks(route.LinkIndex)
	if err == nil && len(links) != 1 {
		err = unix.ENODEV
	}
	if err != nil {
		return Route{}, fmt.Errorf("name interface %d: %w", route.LinkIndex, err)
	}
	return Route{
		Interface: links[0].Attrs().Name, Source: address(route.Src), Gateway: gatewayOf(route),
		Local: route.Type == unix.RTN_LOCAL,
	}, nil
}

// gatewayOf allows for an IPv6 next hop of an IPv4 route, as unnumbered BGP makes.
func gatewayOf(route netlink.Route) netip.Addr {
	if via, ok := route.Via.(*netlink.Via); ok {
		return address(via.Addr)
	}
	return address(route.Gw)
}

func address(ip net.IP) netip.Addr {
	parsed, _ := netip.AddrFromSlice(ip)
	return parsed.Unmap()
}
