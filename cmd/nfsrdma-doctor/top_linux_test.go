package main

import (
	"bytes"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

func TestTopGivesTheTerminalBack(t *testing.T) {
	const leaveScreen = "\x1b[?1049l"
	root := fixture.InfiniBand().Write(t)
	for name, end := range map[string]func(keys *os.File, top *os.Process) error{
		"q":       func(keys *os.File, _ *os.Process) error { return press(keys, "q") },
		"Ctrl-C":  func(keys *os.File, _ *os.Process) error { return press(keys, "\x03") },
		"SIGTERM": func(_ *os.File, top *os.Process) error { return top.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			user, terminal, err := pty.Open()
			if err != nil {
				t.Fatal(err)
			}
			defer user.Close()
			defer terminal.Close()
			modes := func() unix.Termios {
				m, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
				if err != nil {
					t.Fatal(err)
				}
				return *m
			}
			before := modes()
			top := exec.CommandContext(t.Context(), "nfsrdma-doctor", "top", "--root", root, "--interval", "1h")
			top.Env = append(os.Environ(), "TERM=unheard-of", "LINES=", "COLUMNS=")
			top.Stdin, top.Stdout, top.Stderr = terminal, terminal, terminal
			top.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
			if pty.Setsize(user, &pty.Winsize{Cols: 80, Rows: 4}) != nil || top.Start() != nil {
				t.Fatal("cannot start top")
			}
			// Closing the terminal ends a wait for what never comes.
			defer time.AfterFunc(2*time.Minute, func() { _ = top.Process.Kill(); terminal.Close() }).Stop()

			readUntil(t, user, "Rates")
			if err := pty.Setsize(user, &pty.Winsize{Cols: 80, Rows: 24}); err != nil {
				t.Fatal(err)
			}
			readUntil(t, user, "mlx5_0/1") // No sample comes in an hour: the new size alone shows it.
			if err := end(user, top.Process); err != nil {
				t.Fatal(err)
			}
			readUntil(t, user, leaveScreen)
			if err := top.Wait(); err != nil || modes() != before {
				t.Errorf("it ended with %v, and left the modes %+v for %+v", err, modes(), before)
			}
		})
	}
}

func press(keys *os.File, key string) error {
	_, err := keys.WriteString(key)
	return err
}

func readUntil(t *testing.T, from *os.File, want string) {
	t.Helper()
	var seen []byte
	for piece := make([]byte, 4096); !bytes.Contains(seen, []byte(want)); {
		n, err := from.Read(piece)
		if err != nil {
			t.Fatalf("%v before %q, after %q", err, want, seen)
		}
		seen = append(seen, piece[:n]...)
	}
}
