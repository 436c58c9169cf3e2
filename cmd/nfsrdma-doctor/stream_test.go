package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/userfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
)

func pipe(t *testing.T) (reader, writer *os.File) {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = reader.Close(), writer.Close() })
	return reader, writer
}

func TestABlockedWriteEndsWithTheContext(t *testing.T) {
	_, writer := pipe(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := (&stream{file: writer, ctx: ctx}).Write(make([]byte, 4<<20))
	if !errors.Is(err, errInterrupted) {
		t.Errorf("got %v", err)
	}
}

func TestAClosedPipeStillGetsTheBundleSaved(t *testing.T) {
	reader, writer := pipe(t)
	reader.Close()
	saved := filepath.Join(t.TempDir(), "run.tar.gz")
	run := exec.CommandContext(t.Context(), "nfsrdma-doctor", "analyze", "-", "--save", saved)
	run.Stdin, run.Stdout, run.Stderr = strings.NewReader("nfs: server s not responding, still trying\n"), writer, writer
	_ = run.Run()
	content, _ := os.ReadFile(saved)
	status, err := bundle.SavedStatus(bytes.NewReader(content))
	if run.ProcessState.ExitCode() != 2 || status != "fault" {
		t.Errorf("%v; the bundle: %q, %v", run.ProcessState, status, err)
	}
}

func TestFleetEndsAtASignalWhileItWaitsForInput(t *testing.T) {
	reader, writer := pipe(t)
	run := exec.CommandContext(t.Context(), "nfsrdma-doctor", "fleet", "-")
	run.Stdin = reader
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	// More than a pipe holds, so the program is reading by the time that this returns.
	_, _ = writer.Write(bytes.Repeat([]byte("banner\n"), 1<<18))
	_ = run.Process.Signal(syscall.SIGTERM)
	_ = run.Wait()
	if run.ProcessState.ExitCode() != 3 {
		t.Errorf("got %v", run.ProcessState)
	}
}

type endlessLine struct{}

func (endlessLine) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte("x"), len(p))), nil
}

func TestFleetRefusesAnEndlessLine(t *testing.T) {
	run := exec.CommandContext(t.Context(), "nfsrdma-doctor", "fleet", "-")
	run.Stdin = endlessLine{}
	output, _ := run.CombinedOutput()
	if run.ProcessState.ExitCode() != 3 || !bytes.Contains(output, []byte("64 MiB")) {
		t.Errorf("got %v:\n%s", run.ProcessState, output)
	}
}

func TestAWatchSparesTheBundleOfAWorseMoment(t *testing.T) {
	report := bundle.File{Name: bundle.ReportName, Content: []byte(`{"verdict": {"status": "fault"}}`)}
	earlier, err := bundle.Bundle{}.Pack(report)
	if err != nil {
		t.Fatal(err)
	}
	for status, want := range map[diagnosis.Status]struct{ kept, diverted bool }{
		diagnosis.StatusOK: {kept: true}, diagnosis.StatusUnknown: {kept: true},
		diagnosis.StatusWarning: {kept: true, diverted: true}, diagnosis.StatusFault: {},
	} {
		name, spare := filepath.Join(t.TempDir(), "flap.tar.gz"), t.TempDir()
		t.Setenv("TMPDIR", spare)
		if err := os.WriteFile(name, earlier, 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := newVersionCommand()
		cmd.SetContext(t.Context())
		cmd.SetErr(io.Discard)
		w := &watcher{cmd: cmd, evidence: addEvidenceFlags(cmd)}
		w.evidence.offline = true
		w.evidence.destination, err = userfile.FindDestination(t.Context(), userfile.Wish{Name: name, Kind: userfile.Bundle})
		seen := &diagnosis.Report{Verdict: diagnosis.Verdict{Status: status}, Facts: []*facts.Host{{}}}
		if err := errors.Join(err, w.save(seen)); err != nil {
			t.Fatal(err)
		}
		now, _ := os.ReadFile(name)
		diverted, _ := os.ReadDir(spare)
		if bytes.Equal(now, earlier) != want.kept || (len(diverted) > 0) != want.diverted {
			t.Errorf("%s: kept %v, diverted %v", status, bytes.Equal(now, earlier), diverted)
		}
	}
}
