//go:build lab

package labtest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

func wantLayers(t *testing.T, o Outcome, status diagnosis.Status, layers ...diagnosis.Layer) {
	t.Helper()
	for _, l := range o.Layers {
		if slices.Contains(layers, l.Layer) && l.Status != status {
			t.Errorf("want layer %s %s, got\n%s", l.Layer, status, o)
		}
	}
}

func TestDiagnoseTargets(t *testing.T) {
	l := New(t)
	l.Client.Must(t, "ln -s /mnt/ib/tester /root/link")
	// With no argument nothing is written. Whether a file may be read depends on the age of the lab's snapshot.
	unnamed := l.Client.Diagnose(t).Want(t, diagnosis.StatusOK, "")
	wantLayers(t, unnamed, diagnosis.StatusOK, diagnosis.Port, diagnosis.Traffic, diagnosis.RPC, diagnosis.NFS)
	named := l.Client.Diagnose(t, "/root/link").Want(t, diagnosis.StatusOK, "")
	wantLayers(t, named, diagnosis.StatusOK, diagnosis.Layers()...)
	for _, export := range []string{"server:/export", "[" + lab.ServerIPv6 + "]:/export"} {
		o := l.Client.Diagnose(t, export).Want(t, diagnosis.StatusOK, "")
		wantLayers(t, o, diagnosis.StatusOK, diagnosis.Traffic, diagnosis.RPC, diagnosis.NFS)
		wantLayers(t, o, diagnosis.StatusSkipped, diagnosis.Data)
	}
	l.Client.Diagnose(t, "nowhere.invalid:/export").Want(t, diagnosis.StatusFault, diagnosis.Network)

	for _, args := range []string{"/mnt/ib/absent", "/mnt/ib --file /etc/hosts"} {
		got := l.Client.Run(t, productName+" diagnose "+args)
		if got.Status != 3 || got.Stdout != "" || strings.Count(got.Stderr, "\n") != 1 {
			t.Errorf("diagnose %s: want one line and status 3, got %+v", args, got)
		}
	}
}

func TestDiagnoseWithoutRoot(t *testing.T) {
	l := New(t)
	o := l.Client.Unprivileged().Diagnose(t, lab.Mount+"/"+lab.User).Want(t, diagnosis.StatusOK, "")
	wantLayers(t, o, diagnosis.StatusOK, diagnosis.Traffic, diagnosis.RPC, diagnosis.Data)
	if !strings.Contains(o.Stdout, "as root") {
		t.Errorf("the report does not say what root would add:\n%s", o)
	}
}

func TestPassiveDiagnoseSendsNothing(t *testing.T) {
	l := New(t)
	const sent = "cat /sys/class/infiniband/rxe0/ports/1/hw_counters/rdma_sends; grep ^Tcp: /proc/net/snmp | cut -d' ' -f6"
	// The mount renews its lease now and then, so one quiet run out of a few is the proof.
	for range 3 {
		before := l.Client.Must(t, sent)
		o := l.Client.Diagnose(t, "--passive").Want(t, diagnosis.StatusOK, "")
		wantLayers(t, o, diagnosis.StatusSkipped, diagnosis.Traffic, diagnosis.Data)
		if l.Client.Must(t, sent) == before {
			return
		}
	}
	t.Error("every passive run sent something")
}

// Without user-space verbs nothing warns of the dead path, so the worker does walk into the mount.
func TestDiagnoseEndsOnADeadMount(t *testing.T) {
	l := New(t, "user-verbs-missing")
	job := l.Client.Start("cd " + lab.Mount + "; echo inside >&2; until [ -e /run/dead ]; do sleep 0.1; done\n" +
		"set -o pipefail; " + productName + " diagnose . --timeout 15 -o json | cat")
	job.AwaitOutput(t, "inside")
	l.Inject(t, "firewall-4791-mounted")
	l.Client.Must(t, "touch /run/dead")
	started := time.Now()
	o := job.Outcome(t)
	if took := time.Since(started); took > 18*time.Second || o.Verdict.Status != diagnosis.StatusFault {
		t.Errorf("want a fault within the timeout, got after %s\n%s", took, o)
	}
}

// A frozen process survives SIGKILL, as one does that has to close a file on a dead mount.
func TestStuckWorkersDoNotPileUp(t *testing.T) {
	l := New(t)
	l.Server.Must(t, "truncate -s 4G /export/huge")
	first := l.Client.StartDoctor("diagnose", lab.Mount, "--file", lab.Mount+"/huge", "--timeout", "25")
	// The worker lives for seconds, so only the shell's own commands are quick enough to catch it.
	freeze(t, l.Client, `$(while :; do
		for process in /proc/[0-9]*; do
			read -r name 2>/dev/null <$process/comm && [[ $name == nrd-* ]] && echo ${process#/proc/} && exit
		done
		sleep 0.1
	done)`)
	first.Outcome(t).Finding(t, "nfs.stuck-worker")

	second := l.Client.Diagnose(t, lab.Mount)
	if f := second.Finding(t, "nfs.stuck-worker"); f.Severity != diagnosis.Fault {
		t.Errorf("the second run gave\n%s", second)
	}
	if workers := l.Client.Must(t, "pgrep -c '^nrd-'"); workers != "1" {
		t.Errorf("%s workers remain, want 1", workers)
	}
}

// freeze takes a process's number, or shell text that expands to it.
func freeze(t *testing.T, g Guest, pid string) {
	t.Helper()
	g.Must(t, `mount --mkdir -t cgroup -o freezer freezer /run/freezer; mkdir /run/freezer/ice
		echo FROZEN >/run/freezer/ice/freezer.state; echo `+pid+` >/run/freezer/ice/cgroup.procs`)
}
