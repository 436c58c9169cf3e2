package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// runRecipe runs a shell script beside a stand-in for the program that prints metrics and exits with status.
func runRecipe(t *testing.T, script, metrics string, status int) (string, int) {
	t.Helper()
	dir := t.TempDir()
	standIn := fmt.Sprintf("#!/bin/sh\nprintf %%s '%s'\nexit %d\n", metrics, status)
	if err := os.WriteFile(filepath.Join(dir, "nfsrdma-doctor"), []byte(standIn), 0o700); err != nil {
		t.Fatal(err)
	}
	run := exec.CommandContext(t.Context(), "sh", "-c", script)
	run.Env = append(os.Environ(), "PATH="+dir+":"+os.Getenv("PATH"))
	output, _ := run.Output()
	return string(output), run.ProcessState.ExitCode()
}

func TestTheNodeCheckSaysOKOnlyOfWhatItSaw(t *testing.T) {
	for _, c := range []struct {
		status int
		labels string
		want   string
		exit   int
	}{
		{0, `side="unknown"`, "ok:", 0},
		{2, `code="port.down",confidence="certain",side="client"`, "nfsrdma-doctor: port.down\n", 1},
		{2, `code="rpc.no-listener",confidence="likely",side="server"`, "ok:", 0},
		{2, `code="port.down",confidence="possible",side="client"`, "unknown:", 0},
		{3, `side="unknown"`, "unknown:", 0},
		{137, ``, "unknown:", 0},
	} {
		got, exit := runRecipe(t, "../../contrib/node-check.sh", "nfsrdma_doctor_verdict_info{"+c.labels+"} 1", c.status)
		if !strings.HasPrefix(got, c.want) || exit != c.exit {
			t.Errorf("%+v: got %q and status %d", c, got, exit)
		}
	}
}

func TestTheTimerPublishesOnlyWholeMetrics(t *testing.T) {
	const unit = `eval "$(sed -n 's/\$\$/$/g; s/^ExecStart=//p' ../../contrib/systemd/nfsrdma-doctor.service)"`
	whole := strings.Repeat("nfsrdma_doctor_status 3\n", 200)
	for name, c := range map[string]struct{ limit, metrics, want string }{
		"a verdict":   {"", whole, whole},
		"no verdict":  {"", "", "old\n"},
		"a full disk": {"ulimit -f 1;", whole, "old\n"},
	} {
		dir := t.TempDir()
		script := fmt.Sprintf(`export METRICS='%s/m.prom'; echo old >"$METRICS"; (%s %s); cat "$METRICS"*`, dir, c.limit, unit)
		if got, _ := runRecipe(t, script, c.metrics, 3); got != c.want {
			t.Errorf("%s: got %d bytes, want %d", name, len(got), len(c.want))
		}
	}
}
