package expect

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
)

// host mounts through a VLAN on mlx5_0, and has a spare adapter that is down.
func host() *facts.Host {
	mount := facts.Mount{
		MountPoint: "/mnt/ib", Protocol: "rdma6",
		Options: map[string]string{"proto": "rdma6", "vers": "4.2", "hard": "", "rsize": "1048576"},
	}
	return &facts.Host{
		Run: &facts.Run{}, DeviceList: &facts.Source{Name: "/sys/class/infiniband"},
		Devices: []facts.Device{
			{Name: "mlx5_0", Firmware: "22.39.1002", Ports: []facts.Port{{Number: 1, State: facts.PortActive, Rate: 100, ActiveMTU: 4096, Interface: "eth0"}}},
			{Name: "mlx5_1", Firmware: "16.1.1", Ports: []facts.Port{{Number: 1, State: facts.PortDown, Rate: 10, ActiveMTU: 1024}}},
		},
		Network: facts.Network{Interfaces: []facts.Interface{{Name: "eth0", MTU: 9000}, {Name: "eth0.7", MTU: 4200}}},
		Mounts:  []facts.Mount{mount, {MountPoint: "/home", Protocol: "tcp", Options: map[string]string{"proto": "tcp"}}},
		Targets: []facts.Target{{
			Name: "/mnt/ib", Mount: &mount, Path: &facts.Path{Interfaces: []string{"eth0.7", "eth0"}, Device: "mlx5_0", Port: 1},
			Verification: &facts.Verification{BytesRead: 1 << 30, ReadRate: 1e9},
		}},
	}
}

func judge(t *testing.T, text string, h *facts.Host, others ...diagnosis.Check) *diagnosis.Report {
	t.Helper()
	e, err := Parse("site.yaml", []byte(text), condition.All())
	if err != nil {
		t.Fatal(err)
	}
	checks := append(e.Checks(), others...)
	return e.Policy().Judge(checks, h)
}

func TestDeviations(t *testing.T) {
	for text, want := range map[string]string{
		"version: 1": "",
		"ports: [{rate: 100 Gb/s, mtu: 4096, interface_mtu: 4200, firmware: 22.39.*}]":                 "",
		"ports: [{device: mlx5_*, rate: 100, mtu: 4096}]":                                              "",
		"mounts: [{options: 'rdma,nfsvers=4,hard,rsize=1M', least_bandwidth: 8 Gb/s}, {path: /home/}]": "",

		"ports: [{device: mlx5_2}]":                 "adapter.expected-device: mlx5_2 is expected, but this host has mlx5_0 and mlx5_1",
		"ports: [{device: mlx5_0, port: 2}]":        "adapter.expected-device: mlx5_0 port 2 is expected, but this host has mlx5_0 and mlx5_1",
		"ports: [{device: mlx5_1, rate: 100}]":      "port.expected-active: mlx5_1 port 1 is DOWN, and is expected to be ACTIVE",
		"ports: [{firmware: [22.40, 22.41.*]}]":     "adapter.expected-firmware: mlx5_0 runs firmware 22.39.1002, not the expected 22.40 or 22.41.*",
		"ports: [{rate: 200G}]":                     "port.expected-rate: mlx5_0 port 1 runs at 100 Gb/s, below the expected 200",
		"```yaml\nports:\u00a0[{mtu: 1024}]\n```":   "network.expected-mtu: mlx5_0 port 1 has RDMA MTU 4096, not the expected 1024",
		"ports: [{mtu: 2048}]":                      "network.expected-mtu: mlx5_0 port 1 has RDMA MTU 4096, not the expected 2048",
		"ports: [{interface_mtu: 9000}]":            "network.expected-mtu: eth0.7 has MTU 4200, not the expected 9000",
		"mounts: [{path: /scratch}]":                "nfs.expected-mount: No NFS mount is at /scratch, where one is expected",
		"mounts: [{options: [vers=4.1, soft]}]":     "nfs.expected-options: /mnt/ib has vers=4.2 in place of vers=4.1 and lacks soft",
		"mounts: [{path: /h*, options: rdma}]":      "nfs.expected-options: /home has proto=tcp in place of proto=rdma",
		"mounts: [{least_bandwidth: 20 Gbit/s}]":    "data.expected-bandwidth: /mnt/ib reads at 1 GB/s, below the expected 2.5 GB/s",
		"\ufeffports:\r\n  - device: mlx5_1\r\n---": "port.expected-active: mlx5_1 port 1 is DOWN, and is expected to be ACTIVE",
	} {
		var got []string
		for _, f := range judge(t, text, host()).Findings {
			got = append(got, f.Code+": "+f.Title)
		}
		if diff := cmp.Diff(want, strings.Join(got, "\n")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
}

func TestWhatWasNotSeenDoesNotDeviate(t *testing.T) {
	const text = "ports: [{device: mlx5_0, rate: 100, firmware: x}, {device: mlx5_9}]\nmounts: [{path: /a, options: hard}, {path: /b}]"
	pasted := &facts.Host{Devices: []facts.Device{{Name: "mlx5_0", Ports: []facts.Port{{Number: 1}}}}, Mounts: []facts.Mount{{MountPoint: "/a"}}}
	if findings := judge(t, text, pasted).Findings; len(findings) > 0 {
		t.Errorf("%+v", findings)
	}
}

func TestEvidenceQuotesTheLine(t *testing.T) {
	evidence := judge(t, "ports:\n  - mtu: 4096\n    rate: 200\n", host()).Findings[0].Evidence
	if diff := cmp.Diff([]facts.Source{{Name: "site.yaml", Line: 3, Text: "rate: 200"}}, evidence); diff != "" {
		t.Error(diff)
	}
}

func TestAcceptingAndLinking(t *testing.T) {
	const text = `
accept: [{code: port.down, reason: not cabled}]
runbook: {"*": "https://example.com/{layer}", "nfs.*": "https://example.com/nfs", nfs.not-responding: "https://example.com/#{code}"}`
	report := func(p *diagnosis.Pass) { p.Report(diagnosis.Sighting{Title: "seen"}) }
	down := diagnosis.Check{For: condition.PortDown, Run: report}
	hung := diagnosis.Check{For: condition.NotResponding, Run: report}

	r := judge(t, text, host(), down)
	if f := r.Findings[0]; r.Verdict.Status != diagnosis.StatusOK || f.Accepted != "not cabled" || f.Runbook != "https://example.com/port" {
		t.Errorf("alone: %+v, %+v", r.Verdict, f)
	}
	r = judge(t, text, host(), down, hung)
	if r.Verdict.Status != diagnosis.StatusFault || r.Verdict.Code != "port.down" || r.Findings[1].Runbook != "https://example.com/#nfs.not-responding" {
		t.Errorf("as the cause of a fault: %+v, %+v", r.Verdict, r.Findings[1])
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"ports:\n  - devcie: a":                      `2: there is no key "devcie"`,
		"ports:\n  device: a":                        `2: a list is needed here, each entry starting with "- "`,
		"- a":                                        "1: keys and values are needed here, not a list",
		"ports:\n\t- device: a":                      "2: indent with spaces",
		"ports:\n  -\n":                              "2: the entry is empty",
		"# nothing yet\n":                            "1: the file is empty",
		"version: '1'":                               "1: write 1 without quotes",
		"ports:\n  - port: one":                      "2: `one` is not a whole number",
		"ports:\n  - port: 1\n    mtu: 9000":         "3: an RDMA MTU is",
		"ports:\n  - rate: 12 GB/s":                  `2: "12 GB/s" is no link rate`,
		"ports:\n  - device: 'a['":                   `2: "a[" is a malformed pattern`,
		"mounts:\n  - path: mnt":                     "2: \"mnt\" is no mount point",
		"mounts:\n  - least_bandwidth: 2G":           `2: "2G" is no bandwidth`,
		"mounts:\n  - options: hard,_netdev":         "2: the kernel does not show _netdev",
		"accept:\n  - code: port.down":               "2: an accepted finding needs a code and a reason",
		"accept:\n  - reason: x\n    code: port.dwn": `3: no finding has the code "port.dwn"`,
		"runbook:\n  port.down: javascript:alert(1)": `2: "javascript:alert(1)" is not an http`,
		"ports: []\nports: []":                       `2: mapping key "ports" already defined`,
		"ports: []\n---\nmounts: []":                 "2: a second document",
		"cables: []\nversion: 2":                     "2: format 2 needs a newer",
	} {
		if _, err := Parse("site.yaml", []byte(text), condition.All()); err == nil || !strings.HasPrefix(err.Error(), "site.yaml:"+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("ports: [{device: a*, rate: 1}]\nmounts: [{path: /a, options: rsize=1M}]\naccept: [{code: a.b, reason: c}]")
	f.Fuzz(func(t *testing.T, text string) {
		e, err := Parse("f", []byte(text), condition.All())
		if err == nil {
			diagnosis.Judge(e.Checks(), host())
		} else if !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("no place in %v", err)
		}
	})
}

func TestACoveredMountIsAbsent(t *testing.T) {
	h := host()
	h.Mounts[1].Covered = true
	if got := judge(t, "mounts: [{path: /home}]", h).Verdict; got.Code != "nfs.expected-mount" {
		t.Errorf("got %+v", got)
	}
}

func TestATrafficRunIsHeldToItsPort(t *testing.T) {
	measured := func(verb facts.Verb, toServer bool, size, bytes int) facts.Transfer {
		return facts.Transfer{
			Purpose: facts.ForBandwidth, Operation: verb, ToServer: toServer, Size: size, Messages: bytes / size, Elapsed: time.Second,
		}
	}
	run := func(size int) *facts.Host {
		return &facts.Host{Run: &facts.Run{}, Background: host(), Traffic: []facts.Traffic{{Peer: "n2", Tests: []facts.TrafficTest{{
			Client: facts.TrafficEnd{Endpoint: facts.Endpoint{Device: "mlx5_0", Port: 1}},
			Transfers: []facts.Transfer{
				measured(facts.VerbWrite, true, size, 2e9), measured(facts.VerbRead, true, size, 1e8),
				measured(facts.VerbWrite, false, size, 1e9),
			},
		}}}}}
	}
	for _, c := range []struct {
		text string
		size int
		want diagnosis.Code
	}{
		{"ports: [{rate: 100, firmware: 22.*, least_bandwidth: 8 Gb/s}]\nmounts: [{path: /a}]", 1e5, ""},
		{"ports: [{least_bandwidth: 9 Gb/s}]", 1e5, "traffic.expected-bandwidth"},
		{"ports: [{least_bandwidth: 9 Gb/s}]", 100, ""},
		{"ports: [{device: mlx5_0, port: 1, least_bandwidth: 9 Gb/s}]", 1e5, "traffic.expected-bandwidth"},
		{"ports: [{least_bandwidth: 9 Gb/s}]\naccept: [{code: traffic.*, reason: known}]", 1e5, ""},
		{"ports: [{rate: 200}]", 1e5, "port.expected-rate"},
		{"ports: [{interface_mtu: 9000}]", 1e5, "network.expected-mtu"},
	} {
		if got := judge(t, c.text, run(c.size)).Verdict; got.Code != c.want {
			t.Errorf("%s: got %+v", c.text, got)
		}
	}

	late := run(1e5)
	late.Background = nil
	if got := judge(t, "ports: [{rate: 200}]", late); len(got.Unseen) != 1 || got.Verdict.Status != diagnosis.StatusUnknown {
		t.Errorf("with the ports unread: got %+v", got.Verdict)
	}
}

func TestAMountIsNotMissedInARedactedBundle(t *testing.T) {
	redacted := redact.New("").Hosts(host())[0]
	if got := judge(t, "mounts: [{path: /mnt/ib}]", redacted).Verdict; got.Status != diagnosis.StatusUnknown {
		t.Errorf("got %+v", got)
	}
}
