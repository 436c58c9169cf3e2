//go:build lab

package labtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

const (
	recipes = "/usr/share/nfsrdma-doctor/contrib/"
	// deadHost is on the lab's cable, and no guest has it.
	deadHost = "192.0.2.9"
)

// TestPackage installs the .deb on both guests, and runs the recipes that come in it. The steps share
// a lab, and each starts where the last ended.
func TestPackage(t *testing.T) {
	t.Parallel()
	deb := buildDeb(t)
	l := StartBare(t, lab.DefaultKernel())
	var installing []Job
	for _, g := range []Guest{l.Client, l.Server} {
		g.Put(t, "/root/package.deb", deb, 0o644)
		installing = append(installing, g.Start("dpkg --force-unsafe-io -i /root/package.deb"))
	}
	for _, job := range installing {
		wantOutput(t, job.Wait(t), 0, "Setting up nfsrdma-doctor")
	}

	t.Run("diagnose", func(t *testing.T) {
		o := l.Client.Diagnose(t, lab.Mount).Want(t, diagnosis.StatusOK, "")
		wantLayers(t, o, diagnosis.StatusOK, diagnosis.Layers()...)
		wantOutput(t, l.Client.Run(t, "zcat /usr/share/man/man1/nfsrdma-doctor-diagnose.1.gz"), 0, `--passive`)
		wantOutput(t, l.Client.Run(t, ". /usr/share/bash-completion/completions/nfsrdma-doctor; complete -p"), 0, `nfsrdma-doctor`)
	})

	// The guests have no systemd, so the unit's settings are turned into a script.
	t.Run("systemd", func(t *testing.T) {
		wantOutput(t, l.Client.Run(t, `set -e; mkdir -p /var/lib/prometheus/node-exporter
			eval "$(sed -n 's/^Environment=/export /p; s/\$\$/$/g; s/^ExecStart=//p' /usr/lib/systemd/system/nfsrdma-doctor.service)"
			cat /var/lib/prometheus/node-exporter/*.prom`), 0, `(?m)^nfsrdma_doctor_status 0$`, `(?m)^nfsrdma_doctor_last_run_timestamp_seconds \d+$`)
	})

	l.Inject(t, "healthy-sshd", "no-listener")
	// The default key exchange takes an emulated CPU several times as long.
	l.Client.Put(t, "/root/.ssh/config", []byte("KexAlgorithms curve25519-sha256\n"), 0o600)
	hosts := "client,server," + deadHost
	want := []string{
		`FAULT server.*\n.*Fault in the rpc layer, on the server`,
		// Ansible has words of its own when ssh ends before it has been handed the task.
		regexp.QuoteMeta(deadHost) + `.*\n.*No report: .*(ssh: connect to host HOST port 22|can be reached over ssh)`,
		`3 hosts: 1 with a fault, 1 without a report, 1 `,
	}
	t.Run("clush", func(t *testing.T) {
		wantOutput(t, l.Client.Run(t, recipes+"clush.sh "+hosts), 2, want...)
	})
	t.Run("ansible", func(t *testing.T) {
		const quickly = "LC_ALL=C.UTF-8 ANSIBLE_PIPELINING=1 ANSIBLE_PYTHON_INTERPRETER=/usr/bin/python3 "
		play := l.Client.Start("cd /root; " + quickly + "ansible-playbook -u root -i " + hosts + " " + recipes + "ansible/diagnose.yml")
		wantOutput(t, play.WaitFor(t, 3*patience), 2, want...) // it starts Python many times
	})

	t.Run("node check", func(t *testing.T) {
		wantOutput(t, l.Server.Run(t, recipes+"node-check.sh"), 0, `^ok: .* exited with 2`)
		l.Inject(t, "link-down")
		wantOutput(t, l.Client.Run(t, recipes+"node-check.sh"), 1, `^nfsrdma-doctor: (port|network)\.[a-z-]+\n$`)
	})
}

// buildDeb packs the ordinary build, as that of a release needs zig, and checks its symbols itself.
func buildDeb(t *testing.T) []byte {
	t.Helper()
	dir := t.TempDir()
	program, err := product()
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, productName), program, 0o700))
	pack := exec.CommandContext(t.Context(), "../../packaging/pack.sh", "linux", "amd64", "v1.2.3", filepath.Join(dir, productName), dir)
	if output, err := pack.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(pack.Args, " "), err, output)
	}
	deb, err := os.ReadFile(filepath.Join(dir, "nfsrdma-doctor_1.2.3_amd64.deb"))
	check(t, err)
	return deb
}

func wantOutput(t *testing.T, got lab.Result, status int, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if got.Status != status || !regexp.MustCompile(pattern).MatchString(got.Stdout) {
			t.Fatalf("want status %d and %s, got status %d and\n%s%s", status, pattern, got.Status, got.Stdout, got.Stderr)
		}
	}
}
