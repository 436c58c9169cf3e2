//go:build lab && addons

package labtest

import (
	"os"
	"path/filepath"
	"testing"
)

// installRecipes puts files of contrib into a guest's folder.
func installRecipes(t *testing.T, g Guest, pattern, folder string) {
	t.Helper()
	names, err := filepath.Glob("../../contrib/" + pattern)
	check(t, err)
	for _, name := range names {
		text, err := os.ReadFile(name)
		check(t, err)
		mode := os.FileMode(0o644)
		if filepath.Ext(name) == ".sh" {
			mode = 0o755
		}
		g.Put(t, filepath.Join(folder, filepath.Base(name)), text, mode)
	}
}

func TestRunbookUnits(t *testing.T) {
	const (
		written = "cat /var/lib/prometheus/node-exporter/nfsrdma-doctor.prom"
		served  = `printf 'GET /metrics HTTP/1.0\r\n\r\n' | socat -t 5 - TCP:127.0.0.1:9743`
		soon    = "[Timer]\nOnActiveSec=\nOnActiveSec=1\nOnUnitInactiveSec=2\nRandomizedDelaySec=0\n"
	)
	l := New(t, "systemd-client")
	installRecipes(t, l.Client, "systemd/*", "/etc/systemd/system")
	l.Client.Put(t, "/etc/systemd/system/nfsrdma-doctor.timer.d/soon.conf", []byte(soon), 0o644)
	l.Client.Must(t, "mkdir -p /var/lib/prometheus/node-exporter\n"+
		"systemctl enable --now nfsrdma-doctor.timer nfsrdma-doctor-watch.service")
	awaitStatus := func(status string) {
		for _, metrics := range []string{written, served} {
			l.Client.Eventually(t, "sleep 1; "+metrics+" 2>&1 | grep -x 'nfsrdma_doctor_status "+status+"'")
		}
	}
	awaitStatus("0")
	l.Inject(t, "cable-pulled")
	awaitStatus("2")

	// A fault of the mount is no failure of a unit, at a stop either.
	l.Client.Must(t, "systemctl stop nfsrdma-doctor.timer nfsrdma-doctor-watch.service")
	t.Log(l.Client.Run(t, "journalctl -u 'nfsrdma-doctor*' | tail -30").Stdout)
	if failed := l.Client.Must(t, "systemctl list-units --failed --no-legend 'nfsrdma-doctor*'"); failed != "" {
		t.Error(failed)
	}
}

func TestRunbookNodeCheck(t *testing.T) {
	l := New(t)
	installRecipes(t, l.Client, "node-check.sh", "/usr/local/bin")
	want := func(status int, pattern string) {
		t.Helper()
		got := l.Client.Run(t, "node-check.sh")
		t.Logf("%.1f s: %s", got.Took.Seconds(), got.Stdout)
		wantOutput(t, got, status, pattern)
	}
	want(0, `^ok:`)

	l.Client.Must(t, "echo 192.0.2.1:/export /mnt/other nfs proto=rdma,port=20049 0 0 >>/etc/fstab; mkdir /mnt/other")
	want(1, `^nfsrdma-doctor: nfs.not-mounted on /mnt/other`)
	l.Inject(t, "server-down")

	l.Client.Must(t, ": >/etc/fstab; dd if=/mnt/ib/big of=/dev/null bs=4k iflag=direct &>/dev/null & sleep 1")
	want(0, `^(ok|unknown):.* blocked on NFS: 1`)
	l.Inject(t, "cable-pulled")
	want(1, `^nfsrdma-doctor: port.down on /mnt/ib.* blocked on NFS: 1`)
}
