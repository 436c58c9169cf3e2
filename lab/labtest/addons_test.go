//go:build lab && addons

package labtest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// runAndRecord is Doctor. The recordings let the tests that need no lab judge the same facts.
func runAndRecord(t *testing.T, l *Lab, name, command string, args ...string) Outcome {
	t.Helper()
	if command == "diagnose" { // Under emulation, Ganesha alone can take a third of the default to accept.
		args = append([]string{"--timeout", "90s"}, args...)
	}
	o := l.Client.Doctor(t, append([]string{command, "--save", savedOnGuest}, args...)...)
	t.Logf("%s: %s in %.1f s", name, o.Verdict.Status, o.Took.Seconds())
	if *record {
		l.Client.Must(t, "tar -xzOf "+savedOnGuest+" nfsrdma-doctor-bundle/nfsrdma-doctor-facts.json | gzip -9n >/run/facts.gz")
		file := filepath.Join("../../doctor/testdata/recordings", name+".json.gz")
		check(t, os.WriteFile(file, l.Client.Get(t, "/run/facts.gz"), 0o644))
	}
	return o
}

// wantAdvice checks the verdict's code, which is empty for ok, and a text in the steps of its finding.
func wantAdvice(t *testing.T, o Outcome, code, says string) {
	t.Helper()
	if string(o.Verdict.Code) != code || o.Verdict.Status == diagnosis.StatusUnknown {
		t.Errorf("want %q, got\n%s", code, o)
	} else if code != "" && !strings.Contains(strings.Join(o.Finding(t, code).Fix, "\n"), says) {
		t.Errorf("no %q in %q", says, o.Finding(t, code).Fix)
	}
}

const readsBig = "timeout 60 dd if=" + lab.BigFile + " of=/dev/null bs=1M count=2 iflag=direct"

func TestIWARP(t *testing.T) {
	l := New(t)
	partOfRoCE := regexp.MustCompile(`4791|\bPFC\b|\bGIDs?\b`)
	for _, s := range []struct {
		fault      string
		args       []string
		code, says string
	}{
		{fault: "iwarp", args: ofFile},
		{"iwarp-no-listener", ofExport, "rpc.no-listener", "portlist"},
		{"iwarp-firewall-drops", ofExport, "traffic.no-answer", "TCP port 20049"},
		{"iwarp-firewall-rejects", ofExport, "traffic.filtered", "TCP port 20049"},
	} {
		l.Inject(t, s.fault)
		o := runAndRecord(t, l, s.fault, "diagnose", s.args...)
		wantAdvice(t, o, s.code, s.says)
		for _, f := range o.Findings {
			if part := partOfRoCE.FindString(f.Title + f.Explanation + strings.Join(f.Fix, "\n")); part != "" {
				t.Errorf("%s: %s speaks of %s", s.fault, f.Code, part)
			}
		}
		if s.code != "" {
			l.Undo(t, s.fault)
		}
		l.Client.Must(t, readsBig)
	}
}

// Soft-iWARP sleeps in rdma_connect. One that was only abandoned would stay in SYN-SENT for two minutes.
func TestIWARPLeavesNoConnectBehind(t *testing.T) {
	l := New(t, "iwarp-firewall-drops")
	l.Client.Must(t, `nft 'table inet count { set ports { type inet_service; flags dynamic; }
		chain out { type filter hook output priority 0; tcp dport 20049 add @ports { tcp sport }; }; }'`)
	ping := l.Client.Start("exec " + productName + " ping -c 0 " + lab.ServerIP)
	l.Client.Eventually(t, "nft list set inet count ports | grep -q 'elements.*,'")
	if open := l.Client.Must(t, "ss -Ht state syn-sent 'dport = 20049' | wc -l"); open != "0" && open != "1" {
		t.Errorf("%s connects are open\n%s", open, ping.Progress().Stdout)
	}
}

func TestGanesha(t *testing.T) {
	l := New(t, "ganesha")
	wantAdvice(t, runAndRecord(t, l, "ganesha", "diagnose", ofFile...), "", "")
	l.Client.Must(t, readsBig+"; umount "+lab.Mount)

	wantAdvice(t, runAndRecord(t, l, "ganesha-unmounted", "diagnose", ofExport...), "", "")
	wantAdvice(t, l.Client.Doctor(t, "ping", "-c", "1", lab.ServerIP), "", "")
	if logged := l.Server.Run(t, "grep 'CRIT.*RDMA' /var/log/ganesha/ganesha.log").Stdout; logged != "" {
		t.Errorf("the runs made Ganesha log\n%s", logged)
	}

	o := runAndRecord(t, l, "ganesha-version", "ping", lab.Export, "--nfs-version", "4.1")
	wantAdvice(t, o, "nfs.version-unsupported", "vers=4.0")

	l.Inject(t, "ganesha-no-listener")
	o = runAndRecord(t, l, "ganesha-no-listener", "diagnose", ofExport...)
	wantAdvice(t, o, "rpc.no-listener", "has nfsrdma")
}
