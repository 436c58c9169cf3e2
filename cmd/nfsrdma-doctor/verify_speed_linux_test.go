package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/procfs"
)

const verifyMemoryLimit = 64 << 20

// timed runs a command that has to succeed, and returns the time on the clock and on the processors.
func timed(b *testing.B, name string, args ...string) (wall, cpu float64) {
	b.Helper()
	cmd, started := exec.CommandContext(b.Context(), name, args...), time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return time.Since(started).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
}

// BenchmarkVerifyAgainstFio reports the time of verify divided by that of fio, for 2 GiB on tmpfs, over
// interleaved pairs. It should be a third at most. Use -benchtime=5x or more.
func BenchmarkVerifyAgainstFio(b *testing.B) {
	if _, err := exec.LookPath("fio"); err != nil {
		b.Fatal("this needs fio: scripts/install-tools fio")
	}
	directory, err := os.MkdirTemp("/dev/shm", "verify") //nolint:usetesting // It must be on tmpfs.
	if err != nil {
		b.Fatal(err)
	}
	defer os.RemoveAll(directory)
	pattern := filepath.Join(directory, "pattern")
	fio := func(mode string) (wall, cpu float64) {
		return timed(b, "fio", "--name=fio", "--directory="+directory, "--size=2G", "--bs=1M", "--rw=write", "--verify=crc32c", "--verify_state_save=0", mode)
	}
	timed(b, "nfsrdma-doctor", "verify", "--create", pattern, "--size=2GiB")
	fio("--do_verify=0")

	var ours, ourCPU, theirs, theirCPU float64
	for b.Loop() {
		wall, cpu := timed(b, "nfsrdma-doctor", "verify", pattern)
		ours, ourCPU = ours+wall, ourCPU+cpu
		wall, cpu = fio("--verify_only")
		theirs, theirCPU = theirs+wall, theirCPU+cpu
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours/float64(b.N), "verify-s")
	b.ReportMetric(theirs/float64(b.N), "fio-s")
	b.ReportMetric(ours/theirs, "time-ratio")
	b.ReportMetric(ourCPU/theirCPU, "cpu-ratio")
}

// memory is what a process and its workers have allocated. Mapped code is left out: here it is the test's, which is larger.
// It is 0 for a process that has ended.
func memory(pid int) uint64 {
	status := func(pid int) (s procfs.ProcStatus) {
		if process, err := procfs.NewProc(pid); err == nil {
			s, _ = process.NewStatus()
		}
		return s
	}
	bytes := status(pid).RssAnon
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		var child int
		if _, err := fmt.Sscan(string(children), &child); err == nil {
			bytes += status(child).RssAnon
		}
	}
	return bytes
}

func TestVerifyNeedsLittleMemory(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "sparse")
	if err := exec.CommandContext(t.Context(), "truncate", "--size=4G", file).Run(); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "nfsrdma-doctor", "verify", file)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=64") // for the most reads in flight
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var peak uint64
	for now := uint64(1); now > 0; time.Sleep(10 * time.Millisecond) {
		now = memory(cmd.Process.Pid)
		peak = max(peak, now)
	}
	t.Logf("%d MiB at the peak", peak>>20)
	// Sixteen buffers of 1 MiB show that the worker was seen.
	if err := cmd.Wait(); err != nil || peak < 16<<20 || peak > verifyMemoryLimit {
		t.Errorf("error: %v; peak: %d bytes", err, peak)
	}
}
