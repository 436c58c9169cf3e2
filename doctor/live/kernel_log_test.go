package live

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/logcheck"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

func hostWithKernelLog(t *testing.T, rules parsers.Rules, records string) *facts.Host {
	t.Helper()
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{"dev/kmsg": {Data: []byte(records)}}); err != nil {
		t.Fatal(err)
	}
	host := &facts.Host{}
	readKernelLog(t.Context(), root, rules, host)
	if host.Gaps != nil {
		t.Fatal(host.Gaps)
	}
	return host
}

func TestALiveRunWeighsTheKernelLogByAge(t *testing.T) {
	const (
		firmware = "3,1,1000000000,-;mlx5_core 0000:41:00.0: device's health compromised - reached miss count\n SUBSYSTEM=pci\n"
		outage   = "5,2,1000000000,-;nfs: server nas not responding, still trying\n"
		minute   = 60
		day      = 24 * 60 * minute
	)
	for _, c := range []struct {
		records string
		age     float64
		works   bool
		want    diagnosis.Severity
	}{
		{firmware, minute, false, diagnosis.Fault},
		{firmware, day / 2, false, diagnosis.Warning},
		{firmware, minute, true, diagnosis.Warning},
		{firmware, 2 * day, true, diagnosis.Info},
		{outage, minute, false, diagnosis.Fault},
		{outage, day, false, diagnosis.Info},
		{outage, minute, true, diagnosis.Info},
		{strings.Replace(outage, "nas", "home", 1), minute, false, diagnosis.Info},
	} {
		host := hostWithKernelLog(t, parsers.Rules{}, c.records)
		host.Run = &facts.Run{Started: facts.Moment{Uptime: new(1000 + c.age)}}
		host.Targets = []facts.Target{{Name: "/mnt", Server: "nas"}}
		if c.works {
			host.Targets[0].Mount, host.Targets[0].Verification = &facts.Mount{Protocol: "rdma"}, &facts.Verification{BytesRead: 1}
		}
		findings := diagnosis.Judge(logcheck.Checks(parsers.Rules{}.Catalogue()), host).Findings
		if len(findings) != 1 || findings[0].Severity != c.want || findings[0].Evidence[0].Name != "/dev/kmsg" {
			t.Errorf("%+v: got %+v", c, findings)
		}
	}
}

func TestASitesRulesReachTheWorker(t *testing.T) {
	rules, err := parsers.LoadRules("rules", []byte(`[{code: port.leaf, summary: s, meaning: m, fix: [f], pattern: leaf flaps, example: leaf flaps}]`))
	if err != nil {
		t.Fatal(err)
	}
	var received Options
	if sent, err := json.Marshal(Options{Rules: rules}); err != nil || json.Unmarshal(sent, &received) != nil {
		t.Fatal("the options do not travel")
	}
	host := hostWithKernelLog(t, received.Rules, `4,1,5,-;first line\x0aleaf flaps`+"\n")
	if got := (doctor.Site{Rules: rules}).Judge(host).Verdict; got.Code != "port.leaf" {
		t.Errorf("got %+v", got)
	}
}

func TestAnUnreadableKernelLogIsAGap(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "dev/kmsg"), 0o700); err != nil {
		t.Fatal(err)
	}
	host := &facts.Host{}
	if readKernelLog(t.Context(), root, parsers.Rules{}, host); len(host.Gaps) != 1 || host.Gaps[0].What != "the kernel log" {
		t.Errorf("got %+v", host.Gaps)
	}
}

func TestAFreshLineCountsThoughTheLogsClockLags(t *testing.T) {
	const day, hour = 24 * 60 * 60, 60 * 60
	line := "5,2,25920000000000,-;nfs: server nas not responding, still trying\n" // on day 300
	tenHoursLater := facts.Moment{Uptime: new(float64(300*day + 10*hour))}
	for _, c := range []struct {
		run  facts.Run
		want diagnosis.Severity
	}{
		{facts.Run{Started: tenHoursLater}, diagnosis.Info},
		{facts.Run{Started: tenHoursLater, UptimeEstimated: true}, diagnosis.Fault},
		{facts.Run{Started: tenHoursLater, Watched: true}, diagnosis.Fault},
	} {
		host := hostWithKernelLog(t, parsers.Rules{}, line)
		host.Run = &c.run
		findings := diagnosis.Judge(logcheck.Checks(parsers.Rules{}.Catalogue()), host).Findings
		if len(findings) != 1 || findings[0].Severity != c.want {
			t.Errorf("%+v: got %+v", c, findings)
		}
	}
}
