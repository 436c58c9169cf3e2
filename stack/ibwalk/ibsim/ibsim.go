// Package ibsim gives tests a simulated InfiniBand subnet: ibsim for the switches, and a real OpenSM to manage them.
// It needs no adapter, no root and no network.
package ibsim

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Subnet is a running simulation. At most ten programs can be run in it.
type Subnet struct {
	t                     testing.TB
	dir, socket, library  string
	console               io.Writer
	answers, managerLines *bufio.Reader
	manager               *exec.Cmd
}

// Start starts a subnet that has no manager yet, and ends it with the test.
func Start(t testing.TB, shape Shape) *Subnet {
	t.Helper()
	s := &Subnet{t: t, dir: t.TempDir(), socket: "sim" + rand.Text()[:12]}
	s.library = find(t, "/usr/lib/*/umad2sim/libumad2sim.so", "/usr/lib*/umad2sim/libumad2sim.so")
	s.write("topology", shape.topology())
	s.write("guid2lid", shape.lids())
	simulator := exec.Command(find(t, "/usr/bin/ibsim"), "-s", "topology")
	simulator.Dir, simulator.Env = s.dir, append(os.Environ(), "IBSIM_SOCKNAME="+s.socket)
	var err error
	s.console, err = simulator.StdinPipe()
	s.check(err)
	s.answers = s.start(simulator)
	s.await(s.answers, "sim> ")
	return s
}

func find(t testing.TB, patterns ...string) string {
	t.Helper()
	for _, pattern := range patterns {
		if found, _ := filepath.Glob(pattern); found != nil {
			return found[0]
		}
	}
	t.Skipf("%s is missing; run scripts/install-tools test", filepath.Base(patterns[0]))
	return ""
}

func (s *Subnet) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *Subnet) write(name, content string) {
	s.check(os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600))
}

func (s *Subnet) start(program *exec.Cmd) *bufio.Reader {
	output, err := program.StdoutPipe()
	s.check(err)
	s.check(program.Start())
	s.t.Cleanup(func() {
		_ = program.Process.Kill()
		_ = program.Wait()
	})
	return bufio.NewReader(output)
}

// await returns the output up to the words.
func (s *Subnet) await(output *bufio.Reader, words string) string {
	s.t.Helper()
	var seen strings.Builder
	for !strings.HasSuffix(seen.String(), words) {
		b, err := output.ReadByte()
		if err != nil {
			s.t.Fatalf("no %q came (%v) after:\n%s", words, err, &seen)
		}
		seen.WriteByte(b)
	}
	return seen.String()
}

// Command returns a program that sees the subnet from one of its hosts.
func (s *Subnet) Command(host, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.dir
	cmd.Env = append(os.Environ(), "IBSIM_SOCKNAME="+s.socket, "SIM_HOST="+host, "LD_PRELOAD="+s.library,
		"OSM_CACHE_DIR="+s.dir, "OSM_TMP_DIR="+s.dir)
	return cmd
}

// Console gives a command to the simulator, such as `Unlink "leaf1"[3]`.
func (s *Subnet) Console(format string, args ...any) {
	s.t.Helper()
	_, err := fmt.Fprintf(s.console, format+"\n", args...)
	s.check(err)
	if answer := s.await(s.answers, "sim> "); strings.HasPrefix(answer, "#") {
		s.t.Fatalf("ibsim: %s", answer)
	}
}

// StartManager returns once OpenSM, on the host Manager, has configured the subnet.
func (s *Subnet) StartManager() {
	s.t.Helper()
	// It is to leave the links' rates as they are, and to sweep only when a link changes.
	s.write("opensm.conf",
		"force_link_speed 0\nforce_link_speed_ext 0\nforce_link_width 0\nsweep_interval 0\nforce_log_flush TRUE\n")
	cache, _ := os.UserCacheDir()
	program := find(s.t, filepath.Join(cache, "nfsrdma-doctor/opensm/usr/sbin/opensm"), "/usr/sbin/opensm")
	s.manager = s.Command(Manager, program, "-F", "opensm.conf", "-f", "stdout")
	s.managerLines = s.start(s.manager)
	s.AwaitSweep()
}

// AwaitSweep returns when the manager has next configured the subnet.
func (s *Subnet) AwaitSweep() { s.await(s.managerLines, "SUBNET UP") }

// StopManager leaves the ports active, and the routes as they are.
func (s *Subnet) StopManager() {
	s.check(s.manager.Process.Signal(syscall.SIGKILL))
	_ = s.manager.Wait()
}
