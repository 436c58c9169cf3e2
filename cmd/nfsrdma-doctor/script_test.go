package main

import (
	"errors"
	"flag"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/reporttest"
)

var updateScripts = flag.Bool("update-scripts", false, "rewrite the expected output in the scenarios")

func TestMain(m *testing.M) {
	worker.Main()
	testscript.Main(m, map[string]func(){"nfsrdma-doctor": main})
}

// TestScripts runs the scenarios in testdata/script.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *updateScripts,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	})
}

// expectStatus is the scenarios' "status N COMMAND...": it runs the command and checks its exit status.
// A JSON report is held to the schema.
func expectStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N COMMAND...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
	if stdout := ts.ReadFile("stdout"); strings.Contains(stdout, "\n  \"layers\": [") {
		ts.Check(reporttest.Validate([]byte(stdout)))
	}
}
