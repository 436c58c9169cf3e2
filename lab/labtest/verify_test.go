//go:build lab

package labtest

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

const overRDMA = ",proto=rdma,port=20049"

func measured(o Outcome, name string) float64 {
	for _, m := range o.Measurements {
		if m.Name == name {
			return m.Value
		}
	}
	return 0
}

// wantVerdict fails the test unless the verdict has this code, these words in its summary and these lines of evidence.
func wantVerdict(t *testing.T, o Outcome, code, words string, evidence ...string) {
	t.Helper()
	if string(o.Verdict.Code) != code || !strings.Contains(o.Verdict.Summary, words) {
		t.Fatalf("want %q with %q, got\n%s", code, words, o)
	}
	for _, text := range evidence {
		if got := o.Finding(t, code).Evidence; !slices.ContainsFunc(got, func(s facts.Source) bool { return strings.Contains(s.Text, text) }) {
			t.Errorf("want %q in the evidence, got %v", text, got)
		}
	}
}

func wantNoScratchFile(t *testing.T, l *Lab) {
	t.Helper()
	if left := l.Server.Must(t, "find /export -name '.nfs*'"); left != "" {
		t.Errorf("the export still holds %s", left)
	}
}

// wantBadDisk expects the range of the fault server-disk-eio, and the rest of the file to be read.
func wantBadDisk(t *testing.T, o Outcome, evidence ...string) {
	t.Helper()
	wantVerdict(t, o, "data.server-io-error", "EIO for 64 KiB at offset 4,194,304", evidence...)
	if read := measured(o, "verified_bytes"); read != 8<<20-64<<10 {
		t.Errorf("%.0f bytes were read", read)
	}
}

func TestVerifyEveryKindOfMount(t *testing.T) {
	l := New(t, "server-disk-eio")
	for _, options := range []string{"vers=3", "vers=4.0,soft", "vers=4.1,nconnect=4", "vers=4.2"} {
		l.Remount(t, options+overRDMA)
		o := l.Client.Doctor(t, "verify", lab.Mount, "--size=2M")
		layerSays(t, o, diagnosis.Data, "2.0 MiB written and read back intact over RDMA")
		if code := o.Verdict.Code; code != "" && (code != "nfs.nconnect-ignored" || l.Kernel != "6.1") {
			t.Errorf("%s: got\n%s", options, o)
		}
		if doubt := regexp.MustCompile(`cache that could not|without the built-in client`).FindString(o.Stdout); doubt != "" {
			t.Errorf("%s: the report says %q", options, doubt)
		}
		wantBadDisk(t, l.Client.Doctor(t, "verify", lab.BigFile), "TCP: READ: NFS status 5", "RDMA: READ: NFS status 5")
	}
	// The export refuses an unprivileged TCP port, so RDMA alone speaks for the server.
	wantBadDisk(t, l.Client.Unprivileged().Doctor(t, "verify", lab.BigFile), "TCP: not checked, because", "RDMA: READ: NFS status 5")
	wantBadDisk(t, l.Server.Doctor(t, "verify", "/export/big"))
	wantNoScratchFile(t, l)
	wantNoProbeState(t, l)
}

func TestVerifyAPatternFileOfTheServer(t *testing.T) {
	l := New(t)
	l.Client.Must(t, "umount /mnt/ib; mount -o vers=4.2,proto=rdma6,port=20049 '["+lab.ServerIPv6+"]:/export/tester' /mnt/ib")
	l.Server.Doctor(t, "verify", "--create", "/export/tester/pattern", "--size=3000001").Want(t, diagnosis.StatusOK, "")
	wantVerdict(t, l.Client.Unprivileged().Doctor(t, "verify", lab.Mount+"/pattern"), "", "pattern file /mnt/ib/pattern intact over RDMA")

	// The client's cache holds the sound bytes, and must not hide the damage.
	l.Client.Must(t, "cat /mnt/ib/pattern >/dev/null")
	l.Server.Must(t, "cd /export/tester; dd if=pattern of=pattern bs=4K skip=10 seek=300 count=2 conv=notrunc")
	wantVerdict(t, l.Client.Doctor(t, "verify", lab.Mount+"/pattern"), "data.corrupt",
		"the bytes of offset 40,960 in place of 8 KiB at offset 1,228,800", "TCP: the same wrong bytes", "RDMA: the same wrong bytes")
}

func TestVerifyTellsRefusalsApart(t *testing.T) {
	l := New(t, "stale-handle")
	wantVerdict(t, l.Client.Doctor(t, "verify", lab.Mount), "nfs.export-missing", "no longer exports /export/gone")
	l.Server.Must(t, "mkdir /export/gone")
	wantVerdict(t, l.Client.Doctor(t, "verify", lab.Mount), "nfs.stale-handle", "/mnt/ib is stale")
	l.Undo(t, "stale-handle")

	l.Server.Must(t, "exportfs -ua; exportfs -f")
	wantVerdict(t, l.Client.Doctor(t, "verify", lab.BigFile), "nfs.export-missing", "no longer exports /export")
	l.Server.Must(t, "exportfs -ra; exportfs -f")

	// The denials cost the mount its connection, so it reconnects now as an idle mount would.
	l.Inject(t, "export-frozen")
	o := l.Client.Doctor(t, "verify", lab.Mount, "--step-timeout=4")
	wantVerdict(t, o, "data.frozen", "creating")
	o.Finding(t, "data.scratch-left")
	wantVerdict(t, l.Client.Doctor(t, "verify", lab.Mount), "data.frozen", "an earlier run")
	l.Undo(t, "export-frozen")
	l.Server.Eventually(t, "ls /export/.nfsrdma-doctor-*")
	wantVerdict(t, l.Client.Doctor(t, "verify", lab.Mount), "", "written and read back")
	wantNoScratchFile(t, l)
}

func TestVerifyInterrupted(t *testing.T) {
	l := New(t)
	// Ctrl-C is typed on a terminal, so that it reaches the workers too.
	result := l.Client.Run(t, `TERM=xterm python3 - <<'END'
import os, pty, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execlp("nfsrdma-doctor", "nfsrdma-doctor", "verify", "/mnt/ib", "--size=100M")
seen, typed = b"", False
try:
    while more := os.read(terminal, 4096):
        seen += more
        if not typed and b"s left" in seen:
            typed = os.write(terminal, b"\x03")
except OSError:
    pass
sys.stdout.buffer.write(seen)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
END`)
	shown := regexp.MustCompile(`(?s)writing: [\d.]+ (.i)?B of [\d.]+ MiB, [\d.]+ .?B/s, \w+ left.*connects.*interrupted`)
	if result.Status != diagnosis.StatusUnknown.ExitCode() || !shown.MatchString(result.Stdout) {
		t.Errorf("exit status %d after\n%q\n%s", result.Status, result.Stdout, result.Stderr)
	}
	wantNoScratchFile(t, l)
}

func TestVerifyServerVanishesInMidRead(t *testing.T) {
	l := New(t)
	l.Server.Must(t, "truncate -s 4G /export/huge")
	job := l.Client.Start("trap 'touch /run/ended' EXIT; " + productName + " verify /mnt/ib/huge --step-timeout=6 -o json")
	l.Client.Eventually(t, `awk '$1 == "bytes:" && $4 > 6000000 {found = 1} END {exit !found}' /proc/self/mountstats || test -e /run/ended`)
	l.Inject(t, "server-down")
	vanished := time.Now()
	o := job.Outcome(t)
	wantVerdict(t, o, "nfs.not-responding", "stopped answering, over TCP too")
	if took, read := time.Since(vanished), measured(o, "verified_bytes"); took > 25*time.Second || read == 0 {
		t.Errorf("the report came after %s, with %.0f bytes read", took, read)
	}
}

// With no built-in client to go ahead of it, the mount must find the size by itself, and stop there.
func TestVerifyWithoutVerbsMeetsASmallMTU(t *testing.T) {
	l := New(t, "user-verbs-missing", "mtu-switch-small")
	wantVerdict(t, l.Client.Doctor(t, "verify", lab.BigFile, "--step-timeout=4"), "network.path-mtu", "one of 2,048 bytes hangs")
	l.Client.Must(t, "timeout 10 rpcinfo -T tcp "+lab.ServerIP+" nfs 3")
}
