// Package ports reads from sysfs what a test needs to know of this host's RDMA ports.
package ports

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/verbs"
)

// Dir is where a host lists its devices.
const Dir = "/sys/class/infiniband"

// Tree is the content of [Dir].
type Tree struct{ fs.FS }

// ChoiceError says that the user has to choose, or has chosen what does not exist.
type ChoiceError struct{ error }

func choiceError(format string, args ...any) error { return ChoiceError{fmt.Errorf(format, args...)} }

type port struct {
	device string
	number int
}

func (p port) String() string { return fmt.Sprintf("%s port %d", p.device, p.number) }

func (p port) file(name ...string) string {
	return path.Join(p.device, "ports", strconv.Itoa(p.number), path.Join(name...))
}

// text is empty for a file that cannot be read, as the attributes of an unused GID cannot.
func (t Tree) text(name string) string {
	content, _ := fs.ReadFile(t, name)
	return strings.TrimSpace(string(content))
}

// number reads the first word of a file such as "100 Gb/sec (4X EDR)", or gives 0.
func (t Tree) number(name string) float64 {
	word, _, _ := strings.Cut(t.text(name), " ")
	value, _ := strconv.ParseFloat(word, 64)
	return value
}

func (t Tree) numbered(dir string) (numbers []int) {
	entries, _ := fs.ReadDir(t, dir)
	for _, entry := range entries {
		if n, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers
}

func (t Tree) ports() (all []port) {
	devices, _ := fs.ReadDir(t, ".")
	for _, device := range devices {
		for _, number := range t.numbered(path.Join(device.Name(), "ports")) {
			all = append(all, port{device.Name(), number})
		}
	}
	return all
}

type gid struct {
	index int
	addr  netip.Addr
	v2    bool
}

// gids returns the entries in use, up to the first that is enough: a table has up to 1,024, each a
// file of its own. IPv4 addresses come out as such.
func (t Tree) gids(p port, enough func(gid) bool) (used []gid) {
	for _, index := range t.numbered(p.file("gids")) {
		name := strconv.Itoa(index)
		addr, err := netip.ParseAddr(t.text(p.file("gids", name)))
		// An empty entry is all zeros, or on old kernels a bare subnet prefix.
		if err != nil || addr.IsUnspecified() || addr == netip.MustParseAddr("fe80::") {
			continue
		}
		entry := gid{index, addr.Unmap(), t.text(p.file("gid_attrs/types", name)) == "RoCE v2"}
		if used = append(used, entry); enough(entry) {
			break
		}
	}
	return used
}

// Owner returns the RoCE port that has local among its GIDs, or nothing.
func (t Tree) Owner(local netip.Addr) facts.PortChoice {
	isLocal := func(g gid) bool { return g.addr == local.WithZone("") }
	for _, p := range t.ports() {
		if slices.ContainsFunc(t.gids(p, isLocal), isLocal) {
			return facts.PortChoice{Device: p.device, Port: p.number}
		}
	}
	return facts.PortChoice{}
}

// Choose picks the port for a queue pair that is set up by hand: the one that was wanted, or the
// route's, or the only active one. It never guesses between several.
func (t Tree) Choose(wanted, route facts.PortChoice, local netip.Addr) (verbs.Port, error) {
	all := t.ports()
	if len(all) == 0 {
		return verbs.Port{}, errors.New("this host has no RDMA device")
	}
	fitting := keep(all, func(p port) bool { return p.is(wanted) })
	if len(fitting) == 0 {
		return verbs.Port{}, choiceError("no port fits --device and --port; this host has %s", list(all))
	}
	if routed := keep(fitting, func(p port) bool { return route.Device != "" && p.is(route) }); len(routed) > 0 {
		fitting = routed
	}
	active := keep(fitting, func(p port) bool { return strings.HasSuffix(t.text(p.file("state")), ": ACTIVE") })
	switch {
	case len(active) == 0:
		return verbs.Port{}, fmt.Errorf("not active: %s", list(fitting))
	case len(active) > 1:
		return verbs.Port{}, choiceError("the address does not select one of %s: name it with --device and --port",
			list(active))
	case strings.HasSuffix(t.text(path.Join(active[0].device, "node_type")), "RNIC"):
		return verbs.Port{}, choiceError("%s is an iWARP device, which connects only through the connection manager",
			active[0].device)
	}
	index, err := t.chooseGID(active[0], wanted.GIDIndex, local.WithZone(""))
	return verbs.Port{Device: active[0].device, Number: active[0].number, GIDIndex: index}, err
}

func (p port) is(choice facts.PortChoice) bool {
	return cmp.Or(choice.Device, p.device) == p.device && cmp.Or(choice.Port, p.number) == p.number
}

func keep(all []port, wanted func(port) bool) []port {
	return slices.DeleteFunc(slices.Clone(all), func(p port) bool { return !wanted(p) })
}

func list(all []port) string {
	names := make([]string, len(all))
	for i, p := range all {
		names[i] = p.String()
	}
	return strings.Join(names, ", ")
}

// chooseGID prefers what the connection manager would take: the local address, as RoCE v2.
// Both ends rank alike, so they agree on the address family. On InfiniBand it comes to index 0.
func (t Tree) chooseGID(p port, wanted *int, local netip.Addr) (int, error) {
	if wanted != nil {
		if isWanted := func(g gid) bool { return g.index == *wanted }; !slices.ContainsFunc(t.gids(p, isWanted), isWanted) {
			return 0, choiceError("GID index %d of %s is empty", *wanted, p)
		}
		return *wanted, nil
	}
	gids := t.gids(p, func(g gid) bool { return g.addr == local && g.v2 })
	if len(gids) == 0 {
		return 0, fmt.Errorf("%s has no GID", p)
	}
	rank := func(g gid) (rank int) {
		for _, merit := range []bool{g.addr == local, g.v2, !g.addr.IsLinkLocalUnicast(), g.addr.Is4() == local.Is4()} {
			if rank *= 2; merit {
				rank++
			}
		}
		return rank
	}
	return slices.MaxFunc(gids, func(a, b gid) int { return cmp.Compare(rank(a), rank(b)) }).index, nil
}

// PKeyIndex returns where a port's table has the partition of key, and 0 if nowhere. Like the kernel it prefers
// the entry of a full member.
func (t Tree) PKeyIndex(device string, number int, key uint16) (index int) {
	const fullMember = 0x8000
	partition, p := uint64(key&^fullMember), port{device, number}
	if partition == 0 {
		return 0
	}
	for _, i := range t.numbered(p.file("pkeys")) {
		switch entry, _ := strconv.ParseUint(t.text(p.file("pkeys", strconv.Itoa(i))), 0, 16); entry {
		case partition | fullMember:
			return i
		case partition:
			index = i
		}
	}
	return index
}

// Limits returns a port's rate in Gb/s and its adapter's PCIe link. Soft-RoCE and Soft-iWARP have
// neither: their rate is made up.
func (t Tree) Limits(device string, number int) (float64, facts.PCIeLink) {
	if description := t.text(path.Join(device, "node_desc")); description == "rxe" ||
		strings.Contains(description, "Software iWARP") {
		return 0, facts.PCIeLink{}
	}
	return t.number(port{device, number}.file("rate")), facts.PCIeLink{
		Speed: t.number(path.Join(device, "device/current_link_speed")),
		Width: int(t.number(path.Join(device, "device/current_link_width"))),
	}
}
