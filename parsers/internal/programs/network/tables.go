package network

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// tablesFormat reads routes, neighbours and the settings of ARP, each of which is whole in one line.
func tablesFormat() parse.Format {
	const neighbourState = `(REACHABLE|STALE|DELAY|PROBE|FAILED|INCOMPLETE|PERMANENT)`
	programs := []string{"route", "netstat", "arp"}
	return rules.Grammar[*facts.Network]{
		Name:     "routes and neighbours",
		Commands: programs,
		Owns:     func(c *parse.Command) bool { return c.Program == "ip" || slices.Contains(programs, c.Program) },
		Start:    func(h *facts.Host, _ *parse.Command) *facts.Network { return &h.Network },
		Rules: []rules.Rule[*facts.Network]{
			{
				Pattern: anyAddress + ` dev ` + ifname + ` (?:lladdr ` + hardwareAddress +
					` )?(?:router )?` + neighbourState,
				Keys: []string{" dev "}, Wakes: []string{" lladdr "},
				Do: func(n *facts.Network, m rules.Match) { addNeighbour(n, m, m.Group(2), m.Group(3), m.Group(4)) },
			},
			{
				Pattern: `\(` + ipv4 + `\) at ` + hardwareAddress + ` \[\w+\] on ` +
					ifname, Keys: []string{"[ether] on", "[infiniband] on"},
				Do: func(n *facts.Network, m rules.Match) { addNeighbour(n, m, m.Group(3), m.Group(2), "") },
			},
			{
				Pattern: ipv4 + ` (?:ether|infiniband) ` + hardwareAddress + ` CM? ` +
					ifname, Keys: []string{" ether ", " infiniband "}, Inside: true,
				Do: func(n *facts.Network, m rules.Match) { addNeighbour(n, m, m.Group(3), m.Group(2), "") },
			},
			{
				Pattern: `(?:default|` + anyAddress + `(?:/(\d+))?)(?: from \S+)?(?: via ` +
					anyAddress + `)? dev ` + ifname +
					`(?: (?:proto|scope|src|table) \S+)*(?: metric (\d+))?`,
				Keys: []string{" dev "}, Wakes: []string{"proto kernel", "default via "}, Do: ipRoute,
			},
			{Pattern: `Kernel IP routing table`},
			{
				Pattern: `(?:default|` + ipv4 + `) (\S+) ` + ipv4 + ` U[GH]* \d+ \d+ \d+ ` +
					ifname, Keys: []string{" U"}, Inside: true,
				Do: func(n *facts.Network, m rules.Match) { addRoute(n, m, maskLength(m.Group(3)), m.Group(2), 0) },
			},
			{Pattern: `net[./]ipv4[./]conf[./]([\w./-]+)[./](arp_ignore|arp_announce|arp_filter) ?[=:] ?(\d)`,
				Keys: []string{"arp_ignore", "arp_announce", "arp_filter"}, Do: arpSetting},
		},
	}.Format()
}

func addNeighbour(n *facts.Network, m rules.Match, iface, hardware, state string) {
	address, err := netip.ParseAddr(m.Group(1))
	if err != nil {
		return
	}
	seen := facts.Neighbour{
		Address: address, Interface: iface, HardwareAddress: strings.ToLower(hardware), State: state,
		Source: m.Source(),
	}
	*rules.Entry(&n.Neighbours, parse.MaxRows, seen,
		func(o *facts.Neighbour) bool { return o.Address == address && o.Interface == iface }) = seen
}

func ipRoute(n *facts.Network, m rules.Match) {
	length := m.Int(2)
	if address, err := netip.ParseAddr(m.Group(1)); err == nil && m.Group(2) == "" {
		length = address.BitLen()
	}
	addRoute(n, m, length, m.Group(3), m.Int(5))
}

// addRoute takes the destination, which is empty for the default, from the first group and the interface from the
// fourth.
func addRoute(n *facts.Network, m rules.Match, length int, gateway string, metric int) {
	route := facts.Route{Interface: m.Group(4), Metric: metric, Source: m.Source()}
	if address, err := netip.ParseAddr(gateway); err == nil && !address.IsUnspecified() {
		route.Gateway = address
	}
	destination, err := netip.ParseAddr(m.Group(1))
	if err != nil && m.Group(1) == "" {
		if destination = netip.IPv4Unspecified(); route.Gateway.Is6() {
			destination = netip.IPv6Unspecified()
		}
	}
	if route.Destination = netip.PrefixFrom(destination, length); route.Destination.IsValid() {
		rules.Append(&n.Routes, parse.MaxRows, route)
	}
}

func arpSetting(n *facts.Network, m rules.Match) {
	// Advice to change the setting is quoted more often than the setting itself.
	if strings.Contains(m.Line.Text, "sysctl ") || len(n.Sysctls) == parse.MaxRows {
		return
	}
	if n.Sysctls == nil {
		n.Sysctls = map[string]int{}
	}
	n.Sysctls["net.ipv4.conf."+strings.ReplaceAll(m.Group(1), ".", "/")+"."+m.Group(2)] = m.Int(3)
}
