//go:build lab

package labtest

import (
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

const samplers = "pgrep -f '[i]nternal-worker sampler'"

// descriptorsOf counts those of a process and of its parent, at their lowest, since samples open files.
func descriptorsOf(t *testing.T, g Guest, pid string) string {
	t.Helper()
	return g.Must(t, fmt.Sprintf(`for p in %s $(ps -o ppid= -p %[1]s); do
		for i in 1 2 3 4 5 6 7 8; do open=(/proc/$p/fd/*); echo ${#open[@]}; sleep 0.1; done | sort -n | sed 1!d
	done`, pid))
}

func TestWatch(t *testing.T) {
	l := New(t)

	// A frozen process waits in state D and survives SIGKILL, as one in a dead adapter's driver does.
	// The supervisor needs twenty seconds to give it up, which the other watch puts to use.
	stalling := l.Client.StartDoctor("watch", "--passive", "--interval=2")
	stalling.AwaitOutput(t, "rxe0 port 1: ACTIVE")
	frozen := l.Client.Must(t, samplers)
	freeze(t, l.Client, frozen)

	watching := l.Client.StartDoctor("watch", lab.Mount, "--save=/root/drop.tar.gz", "--textfile=/root/nfs.prom")
	watching.AwaitOutput(t, "192.0.2.1:20049: answers")
	sampler := l.Client.Must(t, samplers+" --newest")
	l.Client.Eventually(t, "grep -qx 'nfsrdma_doctor_status 0' /root/nfs.prom")
	before := descriptorsOf(t, l.Client, sampler)

	l.Inject(t, "link-drops-5s")
	watching.AwaitOutput(t, "[port.down]")
	l.Client.Eventually(t, "test -s /root/drop.tar.gz") // while the watch still runs
	watching.AwaitOutput(t, "s: port.down on "+lab.Mount)
	l.Client.Eventually(t, "grep -qx 'nfsrdma_doctor_status 0' /root/nfs.prom")
	wantText(t, l.Client.Must(t, "stat -c %a /root/nfs.prom; cat /root/nfs.prom"), "644\n", "nfsrdma_doctor_watch_incidents_total 1\n")
	if after := descriptorsOf(t, l.Client, sampler); after != before {
		t.Errorf("the worker and the supervisor had %q descriptors, and now have %q", before, after)
	}

	watching.Signal(syscall.SIGINT)
	o := watching.Outcome(t).Want(t, diagnosis.StatusFault, diagnosis.Port)
	t.Log(o.Stderr)
	wantText(t, o.Stderr, "rxe0 port 1: DOWN", "192.0.2.1:20049: does not answer")
	wantText(t, o.Notice, "incidents: 1.", "The last sample's verdict: ok")
	if !regexp.MustCompile(`after ([2-9]|1[0-2])(\.\d)? s: port.down`).MatchString(o.Stderr) {
		t.Error("the drop was not said to last about five seconds")
	}
	if lines := strings.Count(o.Stderr, "\n"); lines > 25 {
		t.Errorf("%d lines are more than the changes", lines)
	}
	analyst, bundle := newAnalyst(t), fetch(t, l.Client, "/root/drop.tar.gz")
	saved := analyst.analyze(t, bundle)
	if saved.Verdict != o.Verdict {
		t.Errorf("the bundle gives\n%s", saved)
	}
	analyst.checkRedacted(t, saved, bundle)

	stalling.AwaitOutput(t, "The watch has stalled")
	if workers := l.Client.Must(t, "sleep 6; pgrep nrd-watch"); workers != frozen {
		t.Errorf("want only the stuck worker %s, got %q", frozen, workers)
	}
	l.Client.Must(t, "echo THAWED >/run/freezer/ice/freezer.state")
	l.Client.Eventually(t, "pgrep nrd-watch | grep -vx "+frozen)
	stalling.Signal(syscall.SIGTERM)
	stalling.Outcome(t).Want(t, diagnosis.StatusUnknown, "")
}

func TestWatchNamesTheCause(t *testing.T) {
	l := New(t)
	if result := l.Client.Run(t, "nfsrdma-doctor watch --save /mnt/ib/x.tar.gz"); result.Status != 3 || !strings.Contains(result.Stderr, "on an NFS mount") {
		t.Errorf("a bundle on the watched mount gave status %d: %s", result.Status, result.Stderr)
	}
	client, server := l.Client.Unprivileged().StartDoctor("watch", lab.Mount), l.Server.StartDoctor("watch")
	client.AwaitOutput(t, "answers")
	server.AwaitOutput(t, "ACTIVE")

	l.Inject(t, "listener-other-port")
	client.AwaitOutput(t, "[rpc.no-listener]")
	client.Signal(syscall.SIGINT)
	wantText(t, client.Outcome(t).Want(t, diagnosis.StatusFault, diagnosis.RPC).Stderr, "/mnt/ib: not mounted", "does not answer")

	l.Inject(t, "nfsd-stopped")
	server.AwaitOutput(t, "FAULT")
	server.Signal(syscall.SIGINT)
	t.Log(server.Outcome(t).Want(t, diagnosis.StatusFault, diagnosis.RPC))
}
