package changes

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

type report = diagnosis.Report

func sound() *report {
	return &report{
		Host: "node1", Time: time.Date(2026, 3, 3, 10, 0, 0, 0, time.UTC),
		Targets: []diagnosis.Target{{Name: "/mnt/ib", Path: []string{"eth0", "mlx5_0 port 1 (MTU 4096)", "192.0.2.1:20049"}}},
		Inventory: diagnosis.Inventory{
			Kernel: "6.1.0",
			Ports: []diagnosis.InventoryPort{
				{Device: "mlx5_0", Port: 1, Model: "MT4123", Firmware: "20.39.1002", Rate: 100, MTU: 4096, InterfaceMTU: 9000},
			},
			Mounts: []diagnosis.InventoryMount{{
				MountPoint: "/mnt/ib", Server: "192.0.2.1",
				Options: map[string]string{"hard": "", "rsize": "1048576", "clientaddr": "192.0.2.2"},
			}},
		},
		Measurements: []diagnosis.Measurement{
			{Name: "read_bytes_per_second", Value: 2e9, Target: "/mnt/ib"},
			{Name: "verified_bytes", Value: 1 << 30, Target: "/mnt/ib"},
			{Name: "rpc_round_trip_seconds", Value: 30e-6, Target: "/mnt/ib"},
			{Name: "connection_calls_total", Value: 93, Target: "/mnt/ib"},
		},
	}
}

func remount(r *report, point string) {
	r.Targets[0].Name, r.Inventory.Mounts[0].MountPoint = point, point
	for i := range r.Measurements {
		r.Measurements[i].Target = point
	}
}

func lines(t *testing.T, before, after *report) string {
	t.Helper()
	c, err := Between(before, after)
	if err != nil {
		t.Fatal(err)
	}
	all := []string{string(c.Status)}
	for _, change := range c.Changes {
		line := fmt.Sprintf("%s: %s > %s", change.Subject(), change.Before, change.After)
		if change.Worse {
			line += " !"
		}
		all = append(all, line)
	}
	return strings.Join(all, "; ")
}

func TestChanges(t *testing.T) {
	mtuFault := diagnosis.Finding{Code: "network.path-mtu", Layer: diagnosis.Network, Severity: diagnosis.Fault}
	for name, c := range map[string]struct {
		change func(*report)
		want   string
	}{
		"another run": {func(r *report) {
			r.Measurements[0].Value, r.Measurements[2].Value, r.Measurements[3].Value = 0.9e9, 120e-6, 9000
			r.Findings = []diagnosis.Finding{{Code: "port.routine", Severity: diagnosis.Info}}
		}, "ok"},
		"a twin": {func(r *report) {
			r.Host, r.Inventory.Ports[0].Device, r.Targets[0].Path[0] = "node2", "mlx5_2", "ens1"
			r.Inventory.Mounts[0].Options["clientaddr"] = "192.0.2.3"
		}, "ok"},
		"redacted": {func(r *report) {
			remount(r, "/path-ynhx6s")
			r.Inventory.Mounts[0].Server = "198.51.100.1"
		}, "ok"},
		"what is worse comes first": {func(r *report) {
			r.Inventory.Kernel, r.Inventory.Ports[0].Firmware, r.Inventory.Ports[0].Rate = "6.12.0", "20.41.1000", 25
		}, "warning; rate: 100 Gb/s > 25 Gb/s !; kernel: 6.1.0 > 6.12.0; firmware of MT4123: 20.39.1002 > 20.41.1000"},
		"the layer of a new fault comes before that": {func(r *report) {
			r.Inventory.Ports[0].Rate, r.Inventory.Ports[0].InterfaceMTU = 25, 9216
			r.Findings = []diagnosis.Finding{mtuFault}
		}, "fault; interface MTU: 9000 > 9216; rate: 100 Gb/s > 25 Gb/s !; network.path-mtu:  > fault !"},
		"another adapter": {func(r *report) {
			r.Inventory.Ports[0].Model, r.Inventory.Ports[0].Firmware, r.Inventory.Ports[0].Rate = "MT4129", "28.1", 200
		}, "warning; adapter: MT4123 > MT4129; rate: 100 Gb/s > 200 Gb/s"},
		"options of a mount that has moved": {func(r *report) {
			remount(r, "/data")
			r.Inventory.Mounts[0].Options["sync"] = ""
		}, "warning; options of /data: without sync > sync !"},
		"an option that a new kernel lists": {func(r *report) { r.Inventory.Mounts[0].Options["fatal_neterrors"] = "none" },
			"warning; options of /mnt/ib: without fatal_neterrors=none > fatal_neterrors=none"},
		"a router": {func(r *report) { r.Targets[0].Path = []string{"eth0", "router 192.0.2.254", "192.0.2.1:20049"} },
			"warning; route of /mnt/ib: eth0 with no router > eth0 through router 192.0.2.254"},
		"no mount": {func(r *report) { r.Targets, r.Inventory.Mounts, r.Measurements = nil, nil, nil },
			"warning; mount /mnt/ib: present > not in the report !"},
		"slower": {func(r *report) { r.Measurements[0].Value, r.Measurements[2].Value = 1e8, 0.002 },
			"warning; read speed of /mnt/ib: 2 GB/s > 100 MB/s !; round trip of /mnt/ib: 30 µs > 2 ms !"},
		"a short read": {func(r *report) { r.Measurements[0].Value, r.Measurements[1].Value = 4e8, 1<<20 }, "ok"},
		"a read cut short by its slowness": {func(r *report) { r.Measurements[0].Value, r.Measurements[1].Value = 5e5, 1<<20 },
			"warning; read speed of /mnt/ib: 2 GB/s > 500 kB/s !"},
	} {
		after := sound()
		c.change(after)
		if diff := cmp.Diff(c.want, lines(t, sound(), after)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestHalfTheSpeedCountsInLongReads(t *testing.T) {
	before, after := sound(), sound()
	before.Measurements[1].Value, after.Measurements[1].Value, after.Measurements[0].Value = 1<<33, 1<<33, 1e9
	if got := lines(t, before, after); got != "warning; read speed of /mnt/ib: 2 GB/s > 1 GB/s" {
		t.Error(got)
	}
}

func TestAFindingIsGoneOnlyIfItsLayerWasChecked(t *testing.T) {
	before, after := sound(), sound()
	before.Findings = []diagnosis.Finding{{Code: "data.full", Layer: diagnosis.Data, Severity: diagnosis.Fault}}
	if got := lines(t, before, after); got != "warning; data.full: fault > " {
		t.Errorf("checked: %s", got)
	}
	after.Layers = []diagnosis.LayerResult{{Layer: diagnosis.Data, Status: diagnosis.StatusSkipped}}
	if got := lines(t, before, after); got != "ok" {
		t.Errorf("not checked: %s", got)
	}
}

func TestServers(t *testing.T) {
	server := func(threads int, listeners []string, exports ...diagnosis.InventoryExport) *report {
		return &report{Inventory: diagnosis.Inventory{
			Server: &diagnosis.InventoryServer{Threads: &threads, Listeners: listeners, Exports: exports},
		}}
	}
	export := func(path string, options ...string) diagnosis.InventoryExport {
		return diagnosis.InventoryExport{Path: path, Clients: "*", Options: options}
	}
	before := server(64, []string{"rdma 20049", "tcp 2049"}, export("/a", "rw", "async"), export("/b", "ro"))
	after := server(8, []string{"tcp 2049"}, export("/a", "rw", "sync"))
	const want = "warning; nfsd threads: 64 > 8 !; exports: /b to * > without /b to * !; " +
		"nfsd listeners: rdma 20049, tcp 2049 > tcp 2049; export options of /a to *: async > sync"
	if diff := cmp.Diff(want, lines(t, before, after)); diff != "" {
		t.Error(diff)
	}
}

func TestRunsWithNothingInCommonAreNotAlike(t *testing.T) {
	blind := &report{}
	for _, layer := range diagnosis.Layers() {
		blind.Layers = append(blind.Layers, diagnosis.LayerResult{Layer: layer, Status: diagnosis.StatusSkipped})
	}
	if _, err := Between(sound(), blind); !errors.Is(err, errNothingInCommon) {
		t.Errorf("got %v", err)
	}
}
