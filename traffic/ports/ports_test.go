package ports

import (
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

const noGID = "0000:0000:0000:0000:0000:0000:0000:0000"

// addPort adds a port whose GIDs are written "VALUE" or "VALUE TYPE".
func addPort(tree fstest.MapFS, device string, number int, state string, gids ...string) {
	dir := fmt.Sprintf("%s/ports/%d/", device, number)
	tree[dir+"state"] = &fstest.MapFile{Data: []byte(state + "\n")}
	for i, gid := range gids {
		value, kind, _ := strings.Cut(gid, " ")
		tree[fmt.Sprint(dir, "gids/", i)] = &fstest.MapFile{Data: []byte(value + "\n")}
		tree[fmt.Sprint(dir, "gid_attrs/types/", i)] = &fstest.MapFile{Data: []byte(kind + "\n")}
	}
}

func mixedHost() Tree {
	tree := fstest.MapFS{"irdma0/node_type": {Data: []byte("4: RNIC\n")}}
	addPort(tree, "mlx4_0", 1, "4: ACTIVE", "fe80:0000:0000:0000:0002:c903:0001:0001", "fe80:0000:0000:0000:0000:0000:0000:0000")
	addPort(tree, "mlx4_0", 2, "1: DOWN", "fe80:0000:0000:0000:0002:c903:0001:0002")
	addPort(tree, "mlx5_0", 1, "4: ACTIVE",
		"fe80:0000:0000:0000:0202:c9ff:fe00:0001 IB/RoCE v1", "fe80:0000:0000:0000:0202:c9ff:fe00:0001 RoCE v2",
		"0000:0000:0000:0000:0000:ffff:c000:0202 IB/RoCE v1", "0000:0000:0000:0000:0000:ffff:c000:0202 RoCE v2", noGID,
		"0000:0000:0000:0000:0000:ffff:c633:6402 IB/RoCE v1", "0000:0000:0000:0000:0000:ffff:c633:6402 RoCE v2")
	addPort(tree, "irdma0", 1, "4: ACTIVE", noGID)
	return Tree{tree}
}

func TestChoose(t *testing.T) {
	for _, c := range []struct {
		name        string
		wanted      facts.PortChoice
		local, want string
		usersChoice bool
	}{
		{name: "the address selects its RoCE v2 GID", local: "198.51.100.2", want: "{mlx5_0 1 6}"},
		{name: "a link-local address with a zone", local: "fe80::202:c9ff:fe00:1%eth0", want: "{mlx5_0 1 1}"},
		{name: "a management address selects nothing", local: "203.0.113.2", want: "one of irdma0 port 1, mlx4_0 port 1, mlx5_0 port 1", usersChoice: true},
		{name: "the named device's routable GID", wanted: facts.PortChoice{Device: "mlx5_0"}, local: "203.0.113.2", want: "{mlx5_0 1 3}"},
		{name: "the named device's only active port", wanted: facts.PortChoice{Device: "mlx4_0"}, local: "192.0.2.2", want: "{mlx4_0 1 0}"},
		{name: "a named GID", wanted: facts.PortChoice{GIDIndex: new(0)}, local: "192.0.2.2", want: "{mlx5_0 1 0}"},
		{name: "an empty GID", wanted: facts.PortChoice{GIDIndex: new(4)}, local: "192.0.2.2", want: "GID index 4 of mlx5_0 port 1 is empty", usersChoice: true},
		{name: "a port that is down", wanted: facts.PortChoice{Port: 2}, local: "192.0.2.2", want: "not active: mlx4_0 port 2"},
		{name: "no such device", wanted: facts.PortChoice{Device: "../mlx5_0"}, local: "192.0.2.2", want: "no port fits", usersChoice: true},
		{name: "iWARP", wanted: facts.PortChoice{Device: "irdma0"}, local: "192.0.2.2", want: "iWARP", usersChoice: true},
	} {
		tree, local := mixedHost(), netip.MustParseAddr(c.local)
		port, err := tree.Choose(c.wanted, tree.Owner(local), local)
		got := fmt.Sprint(port)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) || errors.As(err, new(ChoiceError)) != c.usersChoice {
			t.Errorf("%s: got %s (%T), want %s", c.name, got, err, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	tree := Tree{fstest.MapFS{
		"mlx5_0/ports/1/rate":              {Data: []byte("100 Gb/sec (4X EDR)\n")},
		"mlx5_0/device/current_link_speed": {Data: []byte("8.0 GT/s PCIe\n")},
		"mlx5_0/device/current_link_width": {Data: []byte("16\n")},
		"rxe0/ports/1/rate":                {Data: []byte("2.5 Gb/sec (1X SDR)\n")},
		"rxe0/node_desc":                   {Data: []byte("rxe\n")},
	}}
	if rate, link := tree.Limits("mlx5_0", 1); rate != 100 || link != (facts.PCIeLink{Speed: 8, Width: 16}) {
		t.Errorf("got %v and %+v", rate, link)
	}
	if rate, _ := tree.Limits("rxe0", 1); rate != 0 {
		t.Errorf("Soft-RoCE has a rate of %v", rate)
	}
}

type countingFS struct {
	fs.FS
	opened int
}

func (c *countingFS) Open(name string) (fs.File, error) {
	c.opened++
	return c.FS.Open(name)
}

func TestALongTableIsReadOnlyAsFarAsNeeded(t *testing.T) {
	tree, local := fstest.MapFS{}, netip.MustParseAddr("192.0.2.2")
	table := slices.Repeat([]string{noGID}, 1024)
	table[20] = "0000:0000:0000:0000:0000:ffff:c000:0202 RoCE v2"
	addPort(tree, "rxe0", 1, "4: ACTIVE", table...)
	counting := &countingFS{FS: tree}
	port, err := Tree{counting}.Choose(facts.PortChoice{}, Tree{counting}.Owner(local), local)
	if err != nil || port.GIDIndex != 20 || counting.opened > 100 {
		t.Errorf("got %v, %v, after opening %d files", port, err, counting.opened)
	}
}

func TestPKeyIndex(t *testing.T) {
	files := fstest.MapFS{}
	for index, key := range []string{"0x7fff", "0x0002", "0x0001", "0x8001", "0x0000"} {
		files[fmt.Sprint("mlx5_0/ports/1/pkeys/", index)] = &fstest.MapFile{Data: []byte(key + "\n")}
	}
	for key, want := range map[uint16]int{0x8001: 3, 0x8002: 1, 0xffff: 0, 0x8009: 0, 0: 0} {
		if got := (Tree{files}).PKeyIndex("mlx5_0", 1, key); got != want {
			t.Errorf("P_Key %#x is at %d, want %d", key, got, want)
		}
	}
}
