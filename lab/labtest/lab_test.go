//go:build lab

package labtest

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

func TestRestoredLabIsSound(t *testing.T) {
	t.Parallel()
	l := StartBare(t, lab.DefaultKernel())
	l.Client.Must(t, observations+`set -x; carries_data; cd /mnt/ib; sha256sum --check big.sha256
		says 'xprt:\srdma 0 0 1 ' cat /proc/self/mountstats # still the first connection`)
	l.Server.Must(t, "grep -x Y /proc/fs/nfsd/v4_end_grace")

	for _, guest := range []Guest{l.Client, l.Server} {
		if release := guest.Must(t, "uname -r"); !strings.HasPrefix(release, l.Kernel+".") {
			t.Errorf("the %s runs %s", guest.guest.Name, release)
		}
		// By now a clock that ran at the wrong rate would have drifted.
		before := time.Now()
		nanoseconds, err := strconv.ParseInt(guest.Must(t, "date +%s%N"), 10, 64)
		check(t, err)
		if now := time.Unix(0, nanoseconds); now.Before(before.Add(-time.Second)) || now.After(time.Now().Add(time.Second)) {
			t.Errorf("the %s's clock is off by %v", guest.guest.Name, now.Sub(before))
		}
	}
}

func TestLabsShareNothing(t *testing.T) {
	t.Parallel()
	drawn := map[string]bool{}
	for range 2 {
		l := StartBare(t, lab.DefaultKernel())
		drawn[l.Client.Must(t, "cat /proc/sys/kernel/random/uuid; mkdir /mnt/ib/mine /root/mine /run/mine; sync")] = true
		l.lab.Close()
	}
	if len(drawn) != 2 {
		t.Errorf("both labs drew %v", drawn)
	}
}

func TestGuestRunsCommands(t *testing.T) {
	t.Parallel()
	client := StartBare(t, lab.DefaultKernel()).Client

	t.Run("streams and status", func(t *testing.T) {
		got := client.Run(t, "printf %s "+lab.Quote(`it's $x`)+"; cat; echo bad >&2; exit 7")
		if got.Stdout != `it's $x` || got.Stderr != "bad\n" || got.Status != 7 {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("all output comes though a daemon holds the pipe", func(t *testing.T) {
		if got := client.Run(t, "sleep 1000 & head -c 1000000 /dev/zero"); len(got.Stdout) != 1000000 {
			t.Errorf("got %d bytes", len(got.Stdout))
		}
	})
	t.Run("input", func(t *testing.T) {
		input := strings.Repeat(rand.Text(), 10000)
		got, err := client.guest.Start(lab.Command{Script: "cat", Stdin: strings.NewReader(input)}).Wait(t.Context())
		if err != nil || got.Stdout != input {
			t.Errorf("got %d other bytes for %d, and %v", len(got.Stdout), len(input), err)
		}
	})
	t.Run("signal", func(t *testing.T) {
		job := client.Start("echo ready; sleep 1000")
		job.AwaitOutput(t, "ready")
		job.Signal(syscall.SIGTERM)
		if got := job.Wait(t); got.Status != 128+int(syscall.SIGTERM) {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("a deadline kills", func(t *testing.T) {
		job := client.Start("echo $$; sleep 1000; echo too late")
		job.AwaitOutput(t, "\n")
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		got, err := job.Job.Wait(ctx)
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v", err)
		}
		client.Eventually(t, "! pgrep -g "+got.Stdout)
	})
	t.Run("unprivileged", func(t *testing.T) {
		if got := client.Unprivileged().Must(t, "touch /mnt/ib/tester/mine; ibv_devinfo >/dev/null; id -un"); got != lab.User {
			t.Errorf("got %q", got)
		}
	})
	t.Run("files", func(t *testing.T) {
		data := make([]byte, 3<<20+1)
		_, _ = rand.Read(data)
		client.Put(t, "/new/file", data, 0o640)
		if got, want := client.Must(t, "stat -c %a /new/file; sha256sum </new/file"), fmt.Sprintf("640\n%x  -", sha256.Sum256(data)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if !bytes.Equal(client.Get(t, "/new/file"), data) {
			t.Error("the file came back changed")
		}
		if _, err := client.guest.Get(t.Context(), "/absent"); err == nil {
			t.Error("got a file that does not exist")
		}
	})
	t.Run("a crash is an error", func(t *testing.T) {
		if _, err := client.guest.Run(t.Context(), "echo c >/proc/sysrq-trigger"); err == nil {
			t.Error("got no error")
		}
	})
}

func TestGuestsDieWithTheirProcess(t *testing.T) {
	t.Parallel()
	program, err := lab.Compile(t.Context(), false, "build", lab.Module+"/lab/cmd/lab")
	check(t, err)
	path := filepath.Join(t.TempDir(), "lab")
	// A child that another test forks meanwhile would hold a file that this process wrote open, and keep it from running.
	install := exec.Command("install", "/dev/stdin", path)
	install.Stdin = bytes.NewReader(program)
	check(t, install.Run())

	parent := exec.CommandContext(t.Context(), path, "-bare", "inject healthy", "server hostname; sleep 120")
	stdout, err := parent.StdoutPipe()
	check(t, err)
	check(t, parent.Start())
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "server\n" {
		t.Fatalf("got %q, %v", line, err)
	}
	children, err := exec.Command("pgrep", "--parent", strconv.Itoa(parent.Process.Pid)).Output()
	check(t, err)
	guests := strings.Fields(string(children))
	if len(guests) != 2 {
		t.Fatalf("the lab's processes are %v", guests)
	}

	check(t, parent.Process.Kill())
	_ = parent.Wait()
	deadline := time.Now().Add(30 * time.Second)
	for _, pid := range guests {
		// A process that is dead, but not yet reaped, has no command line.
		for ; ; time.Sleep(20 * time.Millisecond) {
			if command, _ := os.ReadFile("/proc/" + pid + "/cmdline"); len(command) == 0 {
				break
			}
			if time.Now().After(deadline) {
				t.Fatalf("process %s outlived its parent", pid)
			}
		}
	}
}
