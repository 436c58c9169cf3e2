//go:build lab

package labtest

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// tracingState shows all that tracing could leave changed.
const tracingState = `cd /sys/kernel/tracing; ls instances /run/nfsrdma-doctor* 2>&1 || true
	grep -H . tracing_on set_event buffer_size_kb instances/*/set_event /proc/sys/sunrpc/*_debug`

func TestTrace(t *testing.T) {
	l := New(t)
	// An admin's own tracing must outlive ours.
	l.Client.Must(t, `rpcdebug -m rpc -s bind xprt; mkdir /sys/kernel/tracing/instances/admin
		echo sunrpc:rpc_call_rpcerror | tee /sys/kernel/tracing/{.,instances/admin}/set_event`)
	untouched := l.Client.Must(t, tracingState)
	restored := func() { l.Client.Eventually(t, "test \"$("+tracingState+")\" = "+lab.Quote(untouched)) }
	// A run on this file lasts until the test ends it.
	l.Server.Must(t, "truncate -s 100G /export/endless")
	const endless = "exec nfsrdma-doctor diagnose " + lab.Mount + " --read-only --file=" + lab.Mount + "/endless --timeout=300 -o json"
	start := func() Job {
		job := l.Client.Start(endless + " --trace --rpcdebug")
		l.Client.Eventually(t, "grep -q 0x0028 /proc/sys/sunrpc/nfs_debug")
		return job
	}

	o := l.Client.Diagnose(t, lab.Mount, "--trace", "--timeout=100", "--file="+lab.BigFile, "--read-only").Want(t, diagnosis.StatusOK, "")
	if len(o.Traces) != 1 || o.Traces[0].Summary.Answered < 30 || o.Traces[0].Summary.Failed > 0 {
		t.Errorf("want the calls that read 8 MiB, got %+v from\n%s", o.Traces, o)
	}
	if now := l.Client.Must(t, tracingState); now != untouched {
		t.Fatalf("before:\n%s\nafter:\n%s", untouched, now)
	}

	interrupted := start()
	interrupted.Signal(syscall.SIGINT)
	interrupted.Outcome(t)
	restored()

	start()
	l.Client.Must(t, "kill -KILL $(pgrep -f '^nfsrdma-doctor diagnose')")
	restored()

	start()
	// The workers go first: the kernel wakes a stopped one whose parent dies, and it would tidy up.
	l.Client.Must(t, `supervisor=$(pgrep -f '^nfsrdma-doctor diagnose' --oldest); kill -STOP $supervisor
		pkill -KILL --parent $supervisor; kill -KILL $supervisor`)
	wantText(t, l.Client.Must(t, tracingState), "instances/nfsrdma-doctor-", "nfs_debug:0x0028")
	// These kernels no longer log their calls, so the test logs one of an old kernel's before the run and one in it.
	const oldCall = "echo '<7>RPC:   %d call_start nfs4 proc READ (async)' >/dev/kmsg"
	l.Client.Must(t, fmt.Sprintf(oldCall, 7))
	next := l.Client.Start(endless + " --rpcdebug")
	l.Client.Eventually(t, "pgrep -f '[i]nternal-worker (probe|verify)'")
	l.Client.Must(t, fmt.Sprintf(oldCall, 8))
	next.Signal(syscall.SIGINT)
	if o = next.Outcome(t); len(o.Traces) != 1 || o.Traces[0].Summary.Calls != 1 {
		t.Errorf("want the one call that was logged in the run, got %+v from\n%s", o.Traces, o)
	}
	restored()

	o = l.Client.Unprivileged().Diagnose(t, lab.Mount, "--trace", "--rpcdebug", "--read-only", "--file="+lab.Mount+"/small")
	wantText(t, o.String(), "--trace: permission denied; run as root")
}
