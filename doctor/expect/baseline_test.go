package expect

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// measuring stands in for the built-in checks.
var measuring = []diagnosis.Check{{For: condition.ContentUnknown, Run: func(p *diagnosis.Pass) {
	p.Vouch("read")
	if p.Target != nil {
		p.Measure("read_bytes_per_second", p.Target.Verification.ReadRate, nil)
	}
}}}

func model() *facts.Host {
	h := host()
	h.Name, h.System.Kernel, h.Run.Started.Wall = "node1", "6.1.0", time.Date(2026, 3, 3, 10, 0, 0, 0, time.UTC)
	h.Targets[0].Verification.Origin = facts.FileScratch
	return h
}

func codes(r *diagnosis.Report) (all []string) {
	for _, f := range r.Findings {
		all = append(all, f.Code)
	}
	return all
}

// departures change the model, and give the codes of a baseline and of a site file for that.
var departures = map[string]struct {
	change             func(*facts.Host)
	baseline, siteFile string
}{
	"a twin": {change: func(h *facts.Host) {
		h.Name, h.Devices[0].Name, h.Targets[0].Path.Device = "node2", "mlx5_4", "mlx5_4"
		h.Targets[0].Verification.ReadRate /= 2
	}},
	"a new kernel":  {change: func(h *facts.Host) { h.System.Kernel = "6.12.0" }},
	"a faster link": {change: func(h *facts.Host) { h.Devices[0].Ports[0].Rate = 200 }},
	"new firmware":  {func(h *facts.Host) { h.Devices[0].Firmware = "22.41.1000" }, "", "adapter.expected-firmware"},
	"a slower link": {func(h *facts.Host) { h.Devices[0].Ports[0].Rate = 25 }, "port.expected-rate", "port.expected-rate"},
	"a small MTU": {
		func(h *facts.Host) { h.Network.Interfaces[1].MTU, h.Devices[0].Ports[0].ActiveMTU = 1500, 1024 },
		"network.expected-mtu", "network.expected-mtu",
	},
	"a small rsize": {func(h *facts.Host) { h.Mounts[0].Options["rsize"] = "4096" }, "nfs.expected-options", "nfs.expected-options"},
	"slow reads": {
		func(h *facts.Host) { h.Targets[0].Verification.ReadRate /= 10 }, "data.expected-bandwidth", "data.expected-bandwidth",
	},
	"no mount": {
		func(h *facts.Host) { h.Targets, h.Mounts, h.Network.Interfaces[0].MTU = nil, nil, 4200 },
		"nfs.expected-mount", "nfs.expected-mount",
	},
	"a mount not asked of": {change: func(h *facts.Host) { h.Targets, h.Network.Interfaces[0].MTU = nil, 4200 }},
}

func against(b *Baseline, h *facts.Host) *diagnosis.Report {
	check, _ := b.Compare(diagnosis.Judge(measuring, h))
	return diagnosis.Judge(append(slices.Clip(measuring), check), h)
}

func TestAHealthyRunIsTheNorm(t *testing.T) {
	baseline := &Baseline{Name: "last.json", Report: diagnosis.Judge(measuring, model())}
	siteFile, err := Describe(baseline.Report)
	if err != nil {
		t.Fatal(err)
	}
	for name, d := range departures {
		h := model()
		d.change(h)
		if got := strings.Join(codes(against(baseline, h)), " "); got != d.baseline {
			t.Errorf("%s against the baseline: got %q, want %q", name, got, d.baseline)
		}
		if got := strings.Join(codes(judge(t, string(siteFile), h)), " "); got != d.siteFile {
			t.Errorf("%s against the site file: got %q, want %q\n%s", name, got, d.siteFile, siteFile)
		}
	}
}

func TestTheChangesAreShown(t *testing.T) {
	h := model()
	h.System.Kernel = "6.12.0"
	tables := against(&Baseline{Report: diagnosis.Judge(measuring, model())}, h).Tables
	if diff := cmp.Diff([][]string{{"kernel", "6.1.0", "6.12.0"}}, tables[0].Rows); diff != "" {
		t.Error(diff)
	}
}

func TestASickHostIsNoNorm(t *testing.T) {
	sick := diagnosis.Judge(measuring, model())
	sick.Verdict.Status = diagnosis.StatusFault
	if _, err := Describe(sick); !errors.Is(err, ErrUnhealthy) {
		t.Errorf("a site file: %v", err)
	}
	mended := model()
	mended.Network.Interfaces[1].MTU = 1500
	if got := codes(against(&Baseline{Report: sick}, mended)); got != nil {
		t.Errorf("as a baseline: %v", got)
	}
}

func TestASiteFileTakesNamesLiterally(t *testing.T) {
	h := model()
	h.Name = "node\nports: x"
	h.Mounts[0].MountPoint, h.Targets[0].Mount.MountPoint = "/mnt/a [1]: #*", "/mnt/a [1]: #*"
	text, err := Describe(diagnosis.Judge(measuring, h))
	if err != nil {
		t.Fatal(err)
	}
	if got := codes(judge(t, string(text), h)); got != nil {
		t.Errorf("%v from\n%s", got, text)
	}
}

func TestASiteFileDoesNotDemandAnAutomount(t *testing.T) {
	h := model()
	h.Client.Requests = []facts.MountRequest{{MountPoint: "/mnt/ib", OnDemand: true}}
	text, err := Describe(diagnosis.Judge(measuring, h))
	if err != nil || !strings.Contains(string(text), "rsize=1048576") || strings.Contains(string(text), "/mnt/ib") {
		t.Errorf("%v\n%s", err, text)
	}
}
