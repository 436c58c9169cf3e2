package fleet

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/hostlist"
)

type change func(*diagnosis.Report)

// hosts returns sound members that have /mnt/a from server A, after the changes.
func hosts(list string, changes ...change) []Member {
	names, err := hostlist.Expand(list)
	if err != nil {
		panic(err)
	}
	var members []Member
	for _, name := range names {
		r := &diagnosis.Report{
			Time:    time.Date(2026, 3, 3, 10, 0, 0, 0, time.UTC),
			Verdict: diagnosis.Verdict{Status: diagnosis.StatusOK, Summary: "sound"},
			Targets: []diagnosis.Target{{Name: "/mnt/a", Server: "A"}},
			Inventory: diagnosis.Inventory{
				Kernel: "6.1",
				Ports:  []diagnosis.InventoryPort{{Device: "mlx5_0", Model: "CX6", Firmware: "20.39", Rate: 100, MTU: 4096, InterfaceMTU: 9000}},
				Mounts: []diagnosis.InventoryMount{{MountPoint: "/mnt/a", Server: "A", Options: map[string]string{"hard": "", "vers": "4.2", "clientaddr": name}}},
			},
		}
		for _, apply := range changes {
			apply(r)
		}
		members = append(members, Member{Name: name, Report: r})
	}
	return members
}

// finding adds a root cause. The first is the verdict.
func finding(severity diagnosis.Severity, code string, side diagnosis.Side, targets ...string) change {
	return func(r *diagnosis.Report) {
		if len(r.Findings) == 0 {
			r.Verdict = diagnosis.Verdict{Status: diagnosis.Status(severity), Code: diagnosis.Code(code), Side: side}
		}
		r.Findings = append(r.Findings, diagnosis.Finding{Code: code, Severity: severity, Side: side, Targets: targets})
	}
}

func fault(code string, side diagnosis.Side, targets ...string) change {
	return finding(diagnosis.Fault, code, side, targets...)
}

func port(edit func(*diagnosis.InventoryPort)) change {
	return func(r *diagnosis.Report) { edit(&r.Inventory.Ports[0]) }
}

var (
	warning  = finding(diagnosis.Warning, "port.slow", diagnosis.Client)
	oldImage = port(func(p *diagnosis.InventoryPort) { p.Firmware = "20.31" })
	dead     = []Member{{Name: "dead", Problem: "timeout"}}
)

func cannotTell(r *diagnosis.Report) { r.Verdict.Status = diagnosis.StatusUnknown }
func alsoB(r *diagnosis.Report) {
	r.Targets = append(r.Targets, diagnosis.Target{Name: "/mnt/b", Server: "B"})
}
func onlyB(r *diagnosis.Report) { r.Targets[0].Server = "B" }

func compare(parts ...[]Member) *Comparison { return Compare(Roll{Members: slices.Concat(parts...)}) }

func TestVerdict(t *testing.T) {
	for want, c := range map[string]*Comparison{
		"unknown: The input holds no report":                     compare(),
		"ok: 2 hosts: 2 ok":                                      compare(hosts("n[1-2]")),
		"warning: 2 hosts: 1 with a warning, 1 ok":               compare(hosts("n1"), hosts("n2", warning)),
		"unknown: 2 hosts: 1 without a report, 1 with a warning": compare(dead, hosts("n2", warning)),
		"unknown: 2 hosts: 1 that could not tell, 1 ok":          compare(hosts("n1", cannotTell), hosts("n2")),
		"fault: 2 hosts: 1 with a fault, 1 without a report":     compare(dead, hosts("n2", fault("port.down", diagnosis.Client))),
		"unknown: 1 host: 1 ok; there may be more":               Compare(Roll{Members: hosts("n1"), Incomplete: true}),
	} {
		if got := fmt.Sprintf("%s: %s", c.Verdict.Status, c.Verdict.Summary); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestGroups(t *testing.T) {
	down, refused := fault("port.down", diagnosis.Client), fault("rpc.no-listener", diagnosis.Server)
	members := slices.Concat(hosts("n[1-9]"), hosts("n10", down, refused), hosts("n[11-12]", refused, oldImage), hosts("n[13-15]", warning))
	c := compare(members)
	var got []string
	for _, g := range c.Groups {
		got = append(got, fmt.Sprint(g.Status, " ", g.Code, " ", g.Hosts, " ", g.Shared, g.Also))
	}
	want := []string{
		"fault rpc.no-listener n[11-12] [firmware of CX6: 20.31] []",
		"fault port.down n10 [] [{rpc.no-listener n10}]",
		"warning port.slow n[13-15] [] []",
		"ok  n[1-9] [] []",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	slices.Reverse(members)
	if diff := cmp.Diff(c, compare(members)); diff != "" {
		t.Errorf("the order of the input matters:\n%s", diff)
	}
	if shared := compare(members, hosts("n16", oldImage)).Groups[0].Shared; shared != nil {
		t.Errorf("a sound host has it too, yet the group is told apart by %q", shared)
	}
}

func TestCommonServer(t *testing.T) {
	refused, lost := fault("rpc.no-listener", diagnosis.Server, "/mnt/a"), fault("network.unreachable", diagnosis.Fabric, "/mnt/a")
	down := fault("port.down", diagnosis.Client)
	for name, c := range map[string]struct {
		*Comparison
		want string
	}{
		"its clients accuse it":          {compare(hosts("n[1-3]", refused), hosts("n[4-9]", onlyB)), "A likely n[1-3]"},
		"it refuses a few":               {compare(hosts("n[1-2]", refused), hosts("n[3-9]")), "A possible n[1-2]"},
		"it fails in two ways":           {compare(hosts("n1", refused), hosts("n2", lost), hosts("n[3-4]", onlyB)), "A likely n[1-2]"},
		"the same hosts reach another":   {compare(hosts("n[1-3]", alsoB, lost)), "A likely n[1-3]"},
		"there is no other to compare":   {compare(hosts("n[1-3]", lost)), "A possible n[1-3]"},
		"hosts with dead ports are mute": {compare(hosts("n[1-2]", refused), hosts("n[3-9]", down)), "A likely n[1-2]"},
		"so are those that cannot tell":  {compare(hosts("n[1-2]", refused), hosts("n[3-9]", cannotTell)), "A likely n[1-2]"},
		"a warning":                      {compare(hosts("n[1-2]", finding(diagnosis.Warning, "rpc.slow", diagnosis.Server, "/mnt/a"))), "A likely n[1-2]"},
		"one host is no pattern":         {compare(hosts("n1", refused), hosts("n2", onlyB)), ""},
		"the clients' own fault":         {compare(hosts("n[1-3]", down), hosts("n[4-9]", onlyB)), ""},
		"most reach it":                  {compare(hosts("n[1-2]", lost), hosts("n[3-9]"), hosts("n[10-12]", onlyB)), ""},
		"no server is reached":           {compare(hosts("n[1-3]", lost), hosts("n[4-6]", onlyB, lost)), ""},
		"an old line names no mount":     {compare(hosts("n[1-3]", alsoB, finding(diagnosis.Warning, "rpc.closed", diagnosis.Server))), ""},
	} {
		var got []string
		for _, s := range c.Servers {
			got = append(got, fmt.Sprint(s.Address, " ", s.Confidence, " ", s.Hosts))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestDifferences(t *testing.T) {
	newKernel := func(r *diagnosis.Report) { r.Inventory.Kernel = "6.12" }
	for _, c := range []struct {
		change change
		want   string
	}{
		{newKernel, "kernel: 6.1 n[1-3], 6.12 n4 odd"},
		{oldImage, "firmware of CX6: 20.39 n[1-3], 20.31 n4 odd"},
		{port(func(p *diagnosis.InventoryPort) { p.Rate = 2.5 }), "rate of CX6: 100 Gb/s n[1-3], 2.5 Gb/s n4 odd"},
		{port(func(p *diagnosis.InventoryPort) { p.MTU, p.InterfaceMTU = 1024, 1500 }),
			"RDMA MTU: 4096 n[1-3], 1024 n4 odd; interface MTU: 9000 n[1-3], 1500 n4 odd"},
		{port(func(p *diagnosis.InventoryPort) { p.Model, p.Firmware, p.Rate = "CX7", "28.1", 400 }), "adapter: CX6 n[1-3], CX7 n4 odd"},
		{port(func(p *diagnosis.InventoryPort) { p.Device = "mlx5_1" }), ""},
		{port(func(p *diagnosis.InventoryPort) { p.Firmware, p.Rate = "", 0 }), ""},
		{func(r *diagnosis.Report) { r.Inventory.OFED = "MLNX 5.8" }, "RDMA stack: the kernel's own n[1-3], MLNX 5.8 n4 odd"},
		{func(r *diagnosis.Report) {
			r.Inventory.Mounts[0].Options = map[string]string{"soft": "", "vers": "4.2"}
		},
			"options of /mnt/a: hard n[1-3], soft n4 odd"},
		{func(r *diagnosis.Report) { r.Inventory.Mounts[0].Server = "B" }, "server of /mnt/a: A n[1-3], B n4 odd"},
		{func(r *diagnosis.Report) { r.Inventory.Mounts = nil }, "mount /mnt/a: present n[1-3], not in the report n4 odd"},
		{func(r *diagnosis.Report) { r.Inventory = diagnosis.Inventory{} }, ""},
	} {
		if got := outline(compare(hosts("n[1-3]"), hosts("n4", c.change))); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
	for want, c := range map[string]*Comparison{
		"kernel: 6.1 n1, 6.12 n2":         compare(hosts("n1"), hosts("n2", newKernel)),
		"kernel: 6.1 n[1-2], 6.12 n3 odd": compare(hosts("n[1-2]"), hosts("n3", newKernel)),
		"kernel: 6.1 n[1-5], 6.12 n[6-9]": compare(hosts("n[1-5]"), hosts("n[6-9]", newKernel)),
	} {
		if got := outline(c); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func outline(c *Comparison) string {
	var all []string
	for _, d := range c.Differences {
		var variants []string
		for _, v := range d.Variants {
			variants = append(variants, v.Value+" "+v.Hosts.String()+map[bool]string{true: " odd"}[v.Odd])
		}
		all = append(all, d.Subject()+": "+strings.Join(variants, ", "))
	}
	return strings.Join(all, "; ")
}

func TestOldReports(t *testing.T) {
	shifted := func(by time.Duration) change { return func(r *diagnosis.Report) { r.Time = r.Time.Add(by) } }
	c := compare(hosts("n[1-3]"), hosts("stale", shifted(-72*time.Hour)), hosts("wrong-clock", shifted(9000*time.Hour)))
	if len(c.Notes) != 1 || !strings.HasSuffix(c.Notes[0], ": stale") {
		t.Errorf("got %q", c.Notes)
	}
}
