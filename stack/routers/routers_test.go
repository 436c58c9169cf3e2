package routers

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// recorded returns a host with a walk that was made in a lab, from 192.0.2.2 through 192.0.2.254 and 198.51.100.2
// to 203.0.113.1. The first router announces itself as r1.
func recorded(t *testing.T, name string) *facts.Host {
	t.Helper()
	text, err := os.ReadFile("testdata/walks.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		var entry struct {
			Name string
			Walk facts.Walk
		}
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatal(err)
		}
		if walk := entry.Walk; entry.Name == name {
			path := &facts.Path{Interfaces: []string{"eth0"}, SourceAddress: walk.Out.Hops[0].Address, Fabric: walk.Fabric}
			return &facts.Host{
				Run: &facts.Run{Scope: facts.ScopePath}, Walks: []facts.Walk{walk},
				Network: facts.Network{Interfaces: []facts.Interface{{Name: "eth0", MTU: 9000}}},
				Targets: []facts.Target{{Name: walk.Targets[0], Address: walk.Address, Path: path}},
			}
		}
	}
	t.Fatalf("no walk is called %s", name)
	return nil
}

// want holds a report to its status and code, a pattern for its summary, and the places that are marked as bad.
func want(t *testing.T, host *facts.Host, verdict, summary string, marked ...string) {
	t.Helper()
	r := diagnosis.Judge(Checks(), host)
	var got []string
	isBad := func(m diagnosis.Mark) bool {
		return m.Status == diagnosis.StatusWarning || m.Status == diagnosis.StatusFault
	}
	for i, hop := range r.Routes[0].Hops {
		if isBad(hop.Mark) {
			got = append(got, fmt.Sprint("hop ", i))
		}
		if hop.Link != nil && isBad(hop.Link.Mark) {
			got = append(got, fmt.Sprint("link ", i))
		}
	}
	v := r.Verdict
	if strings.TrimSpace(fmt.Sprint(v.Status, " ", v.Code)) != verdict || !regexp.MustCompile(summary).MatchString(v.Summary) ||
		!slices.Equal(got, marked) {
		t.Errorf("want %s like %q at %v, got %+v at %v", verdict, summary, marked, v, got)
	}
}

func TestRecordedWalks(t *testing.T) {
	const (
		loss, mtu, unreachable = "warning traffic.packet-loss", "fault network.path-mtu", "fault network.server-unreachable"
		middle                 = `192\.0\.2\.254.*198\.51\.100\.2`
	)
	for name, c := range map[string][]string{
		"healthy":                 {"ok", "r1 port Ethernet1/7.*2 routers.*4,156"},
		"silent-router":           {"ok", "2 routers"},
		"rationing-routers":       {"ok", "100 of 100"},
		"rationing-server":        {"ok", "not measured"},
		"unprivileged":            {"ok", "root"},
		"mtu-4200":                {"ok", "4,156"},
		"delay":                   {"ok", `50\.8 ms`},
		"switch-port-understates": {"ok", "4,156"},

		"loss-first":        {loss, `this host.*192\.0\.2\.254.*10%`, "link 0"},
		"loss-middle":       {loss, middle + ".*8%", "link 1"},
		"loss-last":         {loss, `198\.51\.100\.2.*203\.0\.113\.1`, "link 2"},
		"too-big":           {mtu, `192\.0\.2\.254.*1500`, "link 1"},
		"v6-too-big":        {mtu, `2001:db8:a::fe.*1500.*4,176`, "link 1"},
		"silent-mtu":        {mtu, middle, "link 1"},
		"mtu-way-back":      {mtu, middle, "link 1"},
		"switch-port-small": {mtu, "r1 port Ethernet1/7.*1,518", "link 0"},
		"filter":            {"fault traffic.filtered", "4791.*" + middle, "link 1"},
		"loop":              {unreachable, middle, "link 1"},
		"no-route":          {unreachable, `at router 198\.51\.100\.2`, "hop 2"},
		"black-hole":        {unreachable, `behind router 198\.51\.100\.2`, "hop 2"},
	} {
		t.Run(name, func(t *testing.T) { want(t, recorded(t, name), c[0], c[1], c[2:]...) })
	}
}

func TestAHopThatTellsNothingWidensTheStretch(t *testing.T) {
	host := recorded(t, "loss-middle")
	host.Walks[0].Out.Hops[2] = recorded(t, "silent-router").Walks[0].Out.Hops[2]
	want(t, host, "warning traffic.packet-loss", `192\.0\.2\.254.*203\.0\.113\.1`, "link 1", "link 2")

	host = recorded(t, "loss-last")
	host.Walks[0].Out.Hops[2] = recorded(t, "rationing-routers").Walks[0].Out.Hops[2]
	want(t, host, "warning traffic.packet-loss", `192\.0\.2\.254.*203\.0\.113\.1`, "link 1", "link 2")
}

func TestNFSOutranksProbes(t *testing.T) {
	for _, name := range []string{"loss-last", "silent-mtu", "too-big", "filter", "black-hole"} {
		host := recorded(t, name)
		target := &host.Targets[0]
		target.Mount, target.Verification = &facts.Mount{Protocol: "rdma"}, &facts.Verification{BytesRead: 1 << 20}
		target.Probe = &facts.Probe{Nulls: []facts.Attempt{{}}, ProvenToServer: 1 << 18, ProvenFromServer: 1 << 18}
		for _, f := range diagnosis.Judge(Checks(), host).Findings {
			if f.Severity != diagnosis.Info {
				t.Errorf("%s: %s", name, f.Title)
			}
		}
	}
}

func TestAServerThatIgnoresProbesIsNotDown(t *testing.T) {
	host := recorded(t, "black-hole")
	host.Walks[0].Probing.AnswersTCP = true
	want(t, host, "unknown", `203\.0\.113\.1`)
}

func TestTCPCopesWithASmallerMTU(t *testing.T) {
	host := recorded(t, "too-big")
	host.Walks[0].Fabric = topology.IWARP
	want(t, host, "ok", "2 routers")
}

func TestPFCIsComparedWithTheSwitchPorts(t *testing.T) {
	with := func(mask uint8) *facts.Host {
		host := recorded(t, "healthy") // Its switch has priority 3.
		host.Network.Interfaces[0].FlowControl = &facts.FlowControl{PFC: &mask}
		return host
	}
	want(t, with(1<<3), "ok", "")
	want(t, with(1<<3|1<<5), "ok", "")
	want(t, with(1<<4), "warning network.pfc-mismatch", "eth0.*priority 4.*r1 port Ethernet1/7.*priority 3", "link 0")
}
