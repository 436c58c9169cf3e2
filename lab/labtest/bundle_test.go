//go:build lab

package labtest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle/bundletest"
)

// The checks here ride on the scenarios of TestDiagnose, so that no fault is injected twice.

// savedOnGuest is where a run in a guest leaves its bundle.
const savedOnGuest = "/tmp/saved.tar.gz"

// bothEnds is the verdict on the client's bundle and the server's together. The client alone cannot
// tell the faults of each pair apart.
var bothEnds = map[string]diagnosis.Code{
	"firewall-4791":         "network.firewall",
	"server-no-rdma-device": "adapter.no-device",

	"no-listener":         "rpc.no-listener",
	"listener-other-port": "rpc.server-other-port",

	"mtu-server-small": "network.mtu-mismatch",
	"mtu-switch-small": "network.path-mtu",

	"healthy": "",
}

// labSecrets must not survive redaction: addresses, their forms in a GID, the MAC's start, and paths.
var labSecrets = []string{"192.0.2.", "198.51.100.", "2001:db8", "2001:0db8", "c000:02", "52:54:00", "5054:00ff", "5054:ff:", lab.Mount, "/export/", ":/export"}

// analyst is the product on the machine that runs the tests, where there is no RDMA and no mount.
type analyst struct{ program string }

func newAnalyst(t *testing.T) analyst {
	a := analyst{filepath.Join(t.TempDir(), productName)}
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", a.program, lab.Product).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return a
}

func (a analyst) analyze(t *testing.T, args ...string) Outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), a.program, append([]string{"analyze", "-o", "json"}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	_ = cmd.Run() // the status is checked below
	o := Outcome{Result: lab.Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}}
	if err := json.Unmarshal(stdout.Bytes(), &o.Report); err != nil || o.Status != o.Verdict.Status.ExitCode() {
		t.Fatalf("analyze %v: exit status %d, %v\n%s", args, o.Status, err, o)
	}
	return o
}

func fetch(t *testing.T, g Guest, path string) string {
	t.Helper()
	local := filepath.Join(t.TempDir(), filepath.Base(path))
	check(t, os.WriteFile(local, g.Get(t, path), 0o600))
	return local
}

// checkEvidence follows the client's run, which saved its bundle.
func (a analyst) checkEvidence(t *testing.T, l *Lab, fault string, live Outcome) {
	t.Helper()
	client := fetch(t, l.Client, savedOnGuest)
	if saved := a.analyze(t, client); saved.Verdict != live.Verdict || cmp.Diff(bundletest.Judgement(&live.Report), bundletest.Judgement(&saved.Report)) != "" {
		t.Errorf("live:\n%s\nfrom the bundle:\n%s", live, saved)
	}
	a.checkRedacted(t, live, client)

	if want, joins := bothEnds[fault]; joins {
		l.Server.Diagnose(t, "--passive", "--save", savedOnGuest)
		server := fetch(t, l.Server, savedOnGuest)
		joined := a.analyze(t, client, server)
		if joined.Verdict.Code != want {
			t.Errorf("want %q from both ends, got\n%s", want, joined)
		}
		a.checkRedacted(t, joined, client, server)
	}
	if fault == "listener-other-port" {
		a.checkSos(t, l, client)
	}
}

func (a analyst) checkRedacted(t *testing.T, plain Outcome, inputs ...string) {
	t.Helper()
	public := filepath.Join(t.TempDir(), "public.tar.gz")
	a.analyze(t, append([]string{"--redact", "--save", public}, inputs...)...)
	redacted := a.analyze(t, public)
	if diff := cmp.Diff(bundletest.Judgement(&plain.Report), bundletest.Judgement(&redacted.Report)); diff != "" {
		t.Errorf("redaction changed the judgement:\n%s", diff)
	}
	bundletest.WantNone(t, bundletest.Unpack(t, public), labSecrets...)
}

// checkSos lets a real sos archive stand in for the server's bundle.
func (a analyst) checkSos(t *testing.T, l *Lab, client string) {
	t.Helper()
	// The other plugins take minutes under emulation.
	archive := l.Server.Must(t, `sos report --batch --quiet --tmp-dir /tmp -z gzip -o infiniband,nfs,filesys >&2
		ls /tmp/sosreport-*.tar.gz`)
	packed, unpacked := fetch(t, l.Server, archive), t.TempDir()
	check(t, exec.CommandContext(t.Context(), "tar", "-xf", packed, "-C", unpacked).Run())
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+w", unpacked).Run() }) // its /proc is read-only
	for _, sos := range []string{packed, unpacked} {
		if o := a.analyze(t, client, sos); o.Verdict.Code != bothEnds["listener-other-port"] {
			t.Errorf("with %s:\n%s", sos, o)
		}
	}
	alone := a.analyze(t, packed)
	alone.Finding(t, "rpc.server-other-port")
	a.checkRedacted(t, alone, packed)
}

// A passive run cannot know that the mount is dead, so its worker does get stuck there.
func TestSaveOnADeadMount(t *testing.T) {
	l := New(t, "server-down")
	for _, why := range []string{"does not answer", "does not answer|still stuck"} {
		o := l.Client.Diagnose(t, "--passive", "--save", lab.Mount+"/saved.tar.gz")
		saved := regexp.MustCompile(`Saved (/tmp/\S+) in place of .*(?:` + why + `)`).FindStringSubmatch(o.Stderr)
		if saved == nil || o.Took > defaultDeadline {
			t.Fatalf("got\n%s", o)
		}
		l.Client.Must(t, "test $(stat -c %a "+saved[1]+") = 600; tar -tf "+saved[1]+" | grep raw/dev/kmsg")
	}
	if stuck := l.Client.Must(t, "pgrep -c '^nrd-save' || true"); stuck != "0" && stuck != "1" {
		t.Errorf("%s workers are stuck", stuck)
	}
}
