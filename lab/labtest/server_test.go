//go:build lab

package labtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

func wantOnServer(t *testing.T, l *Lab, status diagnosis.Status, code diagnosis.Code, args ...string) Outcome {
	t.Helper()
	o := l.Server.Diagnose(t, args...)
	if o.Verdict.Status != status || o.Verdict.Code != code {
		t.Errorf("want %s %s, got\n%s", status, code, o)
	}
	return o
}

// Each fault is one for which the client's report sends the admin to the server.
func TestServer(t *testing.T) {
	l := New(t)
	l.Server.Must(t, `printf '[nfsd]\nrdma=y\nrdma-port=20049\n' >/etc/nfs.conf`)
	l.Client.Must(t, "cat "+lab.BigFile+" >/dev/null")
	healthy := wantOnServer(t, l, diagnosis.StatusOK, "")
	var seen []string
	for _, check := range healthy.Checks {
		seen = append(seen, check.Detail)
	}
	wantText(t, strings.Join(seen, "\n"), "listens for RDMA on port 20049", "nfs.conf brings the RDMA listener back",
		"2 exports", "4 nfsd threads", "1 client, 1 over RDMA", "mountd runs", "svcrdma has received")
	if o := l.Server.Unprivileged().Diagnose(t); o.Verdict.Status == diagnosis.StatusFault {
		t.Errorf("without root:\n%s", o)
	}

	l.Inject(t, "export-frozen")
	write := l.Client.Start("dd if=/dev/zero of=" + lab.Mount + "/small bs=4K count=1 oflag=direct conv=notrunc")
	l.Server.Eventually(t, "ps -C nfsd -o state= | grep -q D")
	wantOnServer(t, l, diagnosis.StatusFault, "data.frozen")
	l.Undo(t, "export-frozen")
	write.Wait(t)

	l.Server.Must(t, "exportfs -ua")
	wantOnServer(t, l, diagnosis.StatusFault, "nfs.export-denied")
	l.Server.Must(t, "exportfs -a")

	l.Inject(t, "listener-other-port")
	wantOnServer(t, l, diagnosis.StatusWarning, "rpc.server-other-port").Finding(t, "rpc.server-not-persistent")
	l.Server.Must(t, ": >/etc/nfs.conf") // or rpc.nfsd would add the listener
	l.Inject(t, "no-listener")
	wantOnServer(t, l, diagnosis.StatusFault, "rpc.no-listener")
	l.Inject(t, "nfsd-stopped")
	wantOnServer(t, l, diagnosis.StatusFault, "rpc.nfsd-down")
	l.Inject(t, "server-no-rdma-device")
	wantOnServer(t, l, diagnosis.StatusFault, "adapter.no-device")
}

// What the product foretells about a restart is compared with what the real rpc.nfsd then does.
func TestServerRestart(t *testing.T) {
	l := New(t, "no-listener")
	// The guests have no systemd; these are the signs by which it is known to start the server.
	l.Server.Must(t, "mkdir -p /run/systemd/system /etc/systemd/system/multi-user.target.wants; touch /etc/systemd/system/multi-user.target.wants/nfs-server.service")
	outcomes := map[bool]int{}
	for _, settings := range []string{"rdma=y\nrdma-port=20049", "rdma=20049", "rdma=y", "rdma-port=20049", "rdma=n\nrdma-port=20049"} {
		l.Server.Put(t, "/etc/nfs.conf", []byte("[nfsd]\n"+settings+"\n"), 0o644)
		l.Server.Must(t, "grep -q rdma /proc/fs/nfsd/portlist || echo rdma 20049 >/proc/fs/nfsd/portlist")
		before := l.Server.Diagnose(t, "--passive")
		warned := slices.ContainsFunc(before.Findings, func(f diagnosis.Finding) bool { return f.Code == "rpc.server-not-persistent" })
		survived := strings.Contains(l.Server.Must(t, "rpc.nfsd 0; rpc.nfsd 4; cat /proc/fs/nfsd/portlist"), "rdma 20049")
		if outcomes[survived]++; warned == survived {
			t.Errorf("%q: the listener survived: %v, after\n%s", settings, survived, before)
		}
		if settings == "rdma=y" {
			wantOnServer(t, l, diagnosis.StatusFault, "rpc.listener-failed", "--passive")
		}
	}
	if outcomes[true] != 2 {
		t.Errorf("%d of the settings gave a listener, want the first two", outcomes[true])
	}
}
