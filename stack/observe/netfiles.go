package observe

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"net/netip"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/hostfs"
)

const (
	flagUp         = 0x1    // IFF_UP
	routeRejects   = 0x0200 // RTF_REJECT
	typeInfiniBand = 32     // ARPHRD_INFINIBAND
	loopbackName   = "lo"
)

// networkFromFiles rebuilds from /sys and /proc what netlink tells on a live host.
func networkFromFiles(root hostfs.Dir, gids []facts.GID) facts.Network {
	var host facts.Host
	class, net := root.Sub(netClass), root.Sub("proc/net")
	for _, name := range class.Names() {
		if name != "bonding_masters" {
			host.Network.Interfaces = append(host.Network.Interfaces, readInterface(class.Sub(name), name))
		}
	}
	addVLANs(&host, net.Text("vlan/config"))
	for i := range host.Network.Interfaces {
		addBond(&host, &host.Network.Interfaces[i], net.Sub("bonding"))
	}
	host.Network.Routes = append(readIPv4Routes(root), parseIPv6Routes(net.Text("ipv6_route"))...)
	addIPv4Addresses(&host, net.Text("fib_trie"), gids)
	addIPv6Addresses(&host, net.Text("if_inet6"))
	return host.Network
}

// readInterface does not use procfs, which reads dev_id: IPoIB logs a complaint about that.
func readInterface(dir hostfs.Dir, name string) facts.Interface {
	iface := facts.Interface{
		Name: name, Kind: dir.Value("uevent", "DEVTYPE"), MTU: dir.Number("mtu"), HardwareAddress: dir.Text("address"),
		Master: dir.Link("master"),
	}
	if flags := dir.Int("flags"); flags != nil {
		iface.Up = new(*flags&flagUp != 0)
	}
	if carrier := dir.Int("carrier"); carrier != nil {
		iface.Carrier = new(*carrier == 1)
	}
	bonding := dir.Sub("bonding")
	mode, _, _ := strings.Cut(bonding.Text("mode"), " ")
	switch {
	case mode != "":
		iface.Kind = "bond"
		iface.Bond = &facts.Bond{
			Mode: mode, Slaves: strings.Fields(bonding.Text("slaves")), ActiveSlave: bonding.Text("active_slave"),
			Primary: bonding.Text("primary"),
		}
	case dir.Number("type") == typeInfiniBand:
		iface.Kind, iface.Parent = "ipoib", dir.Text("parent")
	case iface.Kind == "vlan":
		for _, entry := range dir.Names() {
			if lower, ok := strings.CutPrefix(entry, "lower_"); ok {
				iface.Parent = lower
			}
		}
	case iface.Kind == "":
		iface.Kind = "device"
	}
	return iface
}

// addVLANs reads lines such as "bond0.100      | 100  | bond0".
func addVLANs(host *facts.Host, config string) {
	for line := range strings.Lines(config) {
		f := strings.Fields(strings.ReplaceAll(line, "|", " "))
		if len(f) != 3 {
			continue
		}
		if id, err := strconv.Atoi(f[1]); err == nil {
			if iface := host.Interface(f[0]); iface != nil {
				iface.Kind, iface.VLAN, iface.Parent = "vlan", id, f[2]
			}
		}
	}
}

// bondModes maps the start of a description in /proc/net/bonding to the mode's name.
var bondModes = map[string]string{
	"fault-tolerance (active-backup)": "active-backup", "IEEE 802.3ad": "802.3ad",
	"load balancing (xor)":         "balance-xor",
	"load balancing (round-robin)": "balance-rr", "fault-tolerance (broadcast)": "broadcast",
	"transmit load": "balance-tlb", "adaptive load": "balance-alb",
}

// addBond serves a copy that has /proc/net/bonding and not the bond's directory in /sys, as sos makes.
func addBond(host *facts.Host, iface *facts.Interface, bonding hostfs.Dir) {
	if iface.Bond == nil {
		iface.Bond = parseBond(bonding.Text(iface.Name))
	}
	if iface.Bond == nil {
		return
	}
	iface.Kind = "bond"
	for _, name := range iface.Bond.Slaves {
		if slave := host.Interface(name); slave != nil {
			slave.Master = iface.Name
		}
	}
}

func parseBond(status string) *facts.Bond {
	if status == "" {
		return nil
	}
	var bond facts.Bond
	for line := range strings.Lines(status) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); {
		case key == "Slave Interface":
			bond.Slaves = append(bond.Slaves, value)
		case key == "Currently Active Slave" && value != "None":
			bond.ActiveSlave = value
		case key == "Bonding Mode":
			for description, mode := range bondModes {
				if strings.HasPrefix(value, description) {
					bond.Mode = mode
				}
			}
		}
	}
	return &bond
}

func readIPv4Routes(root hostfs.Dir) []facts.Route {
	if !root.Sub("proc/net").Confined() {
		return nil
	}
	root.Doing("/proc/net/route")
	proc, err := procfs.NewFS(filepath.Join(root.Root(), "proc"))
	if err != nil {
		return nil
	}
	lines, _ := proc.NetRoute() // without routes, a path is reported as not traced
	// The kernel prints addresses in its own byte order, and a copy's host is taken to share ours.
	address := func(word uint32) netip.Addr {
		return netip.AddrFrom4([4]byte(binary.NativeEndian.AppendUint32(nil, word)))
	}
	var routes []facts.Route
	for _, line := range lines {
		if line.Iface != "blackhole" {
			destination := netip.PrefixFrom(address(line.Destination), bits.OnesCount32(line.Mask))
			routes = append(routes, newRoute("/proc/net/route", destination, address(line.Gateway), line.Iface,
				int(line.Metric)))
		}
	}
	return routes
}

func parseIPv6Routes(table string) []facts.Route {
	var routes []facts.Route
	for line := range strings.Lines(table) {
		// destination, length, source, length, gateway, metric, references, uses, flags, interface
		f := strings.Fields(line)
		if len(f) != 10 || f[9] == loopbackName || hexNumber(f[8])&routeRejects != 0 {
			continue
		}
		if destination := netip.PrefixFrom(hexAddress(f[0]), hexNumber(f[1])); destination.IsValid() {
			routes = append(routes, newRoute("/proc/net/ipv6_route", destination, hexAddress(f[4]), f[9],
				hexNumber(f[5])))
		}
	}
	return routes
}

func newRoute(file string, destination netip.Prefix, gateway netip.Addr, iface string, metric int) facts.Route {
	route := facts.Route{Destination: destination, Interface: iface, Metric: metric}
	text := destination.String()
	if gateway.IsValid() && !gateway.IsUnspecified() {
		route.Gateway = gateway
		text += " via " + gateway.String()
	}
	route.Source = facts.Source{Name: file, Text: text + " dev " + iface}
	return route
}

// addIPv4Addresses takes the host's addresses from fib_trie, which does not say whose they are.
func addIPv4Addresses(host *facts.Host, trie string, gids []facts.GID) {
	var leaf netip.Addr
	seen := map[netip.Addr]bool{}
	for line := range strings.Lines(trie) {
		line = strings.TrimSpace(line)
		if text, ok := strings.CutPrefix(line, "|-- "); ok {
			leaf, _ = netip.ParseAddr(text)
		} else if line == "/32 host LOCAL" && leaf.IsValid() && !seen[leaf] {
			seen[leaf] = true
			if iface, bits := ownerOf(host, leaf, gids); iface != nil {
				iface.Addresses = append(iface.Addresses, netip.PrefixFrom(leaf, bits))
			}
		}
	}
}

// ownerOf picks among the interfaces that are attached to an address's subnet: the one that a GID
// names, or else one that has no address there yet.
func ownerOf(host *facts.Host, address netip.Addr, gids []facts.GID) (owner *facts.Interface, bits int) {
	asGID, best := netip.AddrFrom16(address.As16()).String(), 0
	for _, route := range host.Network.Routes {
		if route.Gateway.IsValid() || route.Destination.Bits() == 0 || !route.Destination.Contains(address) {
			continue
		}
		iface := host.Interface(route.Interface)
		if iface == nil {
			continue
		}
		claim := route.Destination.Bits()
		if slices.ContainsFunc(gids, func(g facts.GID) bool { return g.Value == asGID && g.Interface == iface.Name }) {
			claim += 2 * address.BitLen()
		} else if !slices.ContainsFunc(iface.Addresses, route.Destination.Overlaps) {
			claim += address.BitLen()
		}
		if claim > best {
			best, owner, bits = claim, iface, route.Destination.Bits()
		}
	}
	return owner, bits
}

func addIPv6Addresses(host *facts.Host, table string) {
	for line := range strings.Lines(table) {
		// address, index, length, scope, flags, interface
		if f := strings.Fields(line); len(f) == 6 {
			prefix := netip.PrefixFrom(hexAddress(f[0]), hexNumber(f[2]))
			if iface := host.Interface(f[5]); iface != nil && prefix.IsValid() {
				iface.Addresses = append(iface.Addresses, prefix)
			}
		}
	}
}

func hexAddress(text string) netip.Addr {
	raw, _ := hex.DecodeString(text)
	address, _ := netip.AddrFromSlice(raw)
	return address
}

func hexNumber(text string) int {
	number, _ := strconv.ParseUint(text, 16, 32)
	return int(number)
}
