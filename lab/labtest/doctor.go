//go:build lab

package labtest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/reporttest"
)

// Outcome is a run of the product and the report that it printed.
type Outcome struct {
	diagnosis.Report
	lab.Result
}

// Diagnose runs the product's diagnose command.
func (g Guest) Diagnose(t testing.TB, args ...string) Outcome {
	t.Helper()
	return g.Doctor(t, append([]string{"diagnose"}, args...)...)
}

// Doctor runs the product with these arguments and "-o json". It fails the test unless
// a report comes, with the exit status that belongs to its verdict.
func (g Guest) Doctor(t testing.TB, args ...string) Outcome {
	t.Helper()
	return g.StartDoctor(args...).Outcome(t)
}

// StartDoctor is Doctor in the background; Outcome waits for it. The report goes through a pipe,
// so a stuck child that holds the output open shows as a hang.
func (g Guest) StartDoctor(args ...string) Job {
	words := []string{productName}
	for _, arg := range args {
		words = append(words, lab.Quote(arg))
	}
	// A signal to the job is meant for the product alone: the shell and cat sit it out.
	return g.Start("set -o pipefail; trap : INT TERM HUP\n" + strings.Join(words, " ") + " -o json | (trap '' INT TERM HUP; exec cat)")
}

// Outcome waits for a job that prints a report as JSON.
func (j Job) Outcome(t testing.TB) Outcome {
	t.Helper()
	o := Outcome{Result: j.Wait(t)}
	if err := json.Unmarshal([]byte(o.Stdout), &o.Report); err != nil {
		t.Fatalf("no report (%v) and exit status %d from\n$ %s\n%s%s", err, o.Status, j.script, o.Stdout, o.Stderr)
	}
	if err := reporttest.Validate([]byte(o.Stdout)); err != nil {
		t.Errorf("the report breaks its published format: %v", err)
	}
	if want := o.Verdict.Status.ExitCode(); o.Status != want {
		t.Fatalf("exit status %d, want %d for\n%s", o.Status, want, o)
	}
	return o
}

// Want fails the test unless the verdict has this status and layer. The layer of a verdict of ok is "".
func (o Outcome) Want(t testing.TB, status diagnosis.Status, layer diagnosis.Layer) Outcome {
	t.Helper()
	if o.Verdict.Status != status || o.Verdict.Layer != layer {
		t.Fatalf("want status %q in layer %q, got\n%s", status, layer, o)
	}
	return o
}

// Finding returns the first finding with this code, and fails the test if there is none.
func (o Outcome) Finding(t testing.TB, code string) diagnosis.Finding {
	t.Helper()
	i := slices.IndexFunc(o.Findings, func(f diagnosis.Finding) bool { return f.Code == code })
	if i < 0 {
		t.Fatalf("want a finding %s, got\n%s", code, o)
	}
	return o.Findings[i]
}

// String sums the run up for a test's log.
func (o Outcome) String() string {
	var b strings.Builder
	v := o.Verdict
	fmt.Fprintf(&b, "%s [%s, side %s, %s] after %.1f s: %s\n", v.Status, v.Code, v.Side, v.Confidence, o.Took.Seconds(), v.Summary)
	for _, l := range o.Layers {
		fmt.Fprintf(&b, "  %-8s %-8s %s %s\n", l.Layer, l.Status, l.Summary, l.Reason)
	}
	for _, f := range o.Findings {
		fmt.Fprintf(&b, "  %s %s: %s\n", f.Severity, f.Code, f.Title)
	}
	return b.String() + o.Stderr
}
