//go:build lab

package labtest

import (
	"context"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab"
)

// patience is how long a command may take before it counts as hung.
const patience = 2 * time.Minute

// Lab is a lab whose methods fail the test instead of returning errors.
type Lab struct {
	Kernel         string
	Client, Server Guest

	lab *lab.Lab
}

// New gives a test a lab of its own, with the product on both guests and these faults injected.
// It makes the test parallel, so the test must not call t.Parallel, nor New twice: use subtests, or Start.
func New(t *testing.T, faults ...string) *Lab {
	t.Helper()
	t.Parallel()
	return Start(t, faults...)
}

// Start is New for a benchmark, or a test that decides for itself whether it is parallel.
func Start(t testing.TB, faults ...string) *Lab {
	t.Helper()
	program, err := product()
	check(t, err)
	l := StartBare(t, lab.DefaultKernel())
	check(t, l.lab.Install(t.Context(), productName, program))
	l.Inject(t, faults...)
	return l
}

// StartBare starts a healthy lab without the product. It ends with the test.
func StartBare(t testing.TB, kernel string) *Lab {
	t.Helper()
	started, err := lab.Start(t.Context(), kernel)
	check(t, err)
	t.Cleanup(func() {
		started.Close()
		if consoles := started.Consoles(); t.Failed() && consoles != "" {
			t.Log(consoles)
		}
	})
	return &Lab{Kernel: kernel, Client: Guest{guest: started.Client}, Server: Guest{guest: started.Server}, lab: started}
}

// Inject applies faults of the catalogue.
func (l *Lab) Inject(t testing.TB, faults ...string) {
	t.Helper()
	for _, fault := range faults {
		check(t, l.lab.Inject(t.Context(), fault))
	}
}

// Undo takes a fault back.
func (l *Lab) Undo(t testing.TB, fault string) {
	t.Helper()
	check(t, l.lab.Undo(t.Context(), fault))
}

// Remount mounts the export anew with exactly these options, such as "vers=3,proto=rdma,port=20049".
func (l *Lab) Remount(t testing.TB, options string) {
	t.Helper()
	check(t, l.lab.Remount(t.Context(), options))
}

// Guest runs bash scripts in a guest, as root.
type Guest struct {
	guest *lab.Guest
	user  string
}

// Unprivileged returns the same guest, running scripts as lab.User.
func (g Guest) Unprivileged() Guest { return Guest{guest: g.guest, user: lab.User} }

// Run runs a script, which may fail but not hang.
func (g Guest) Run(t testing.TB, script string) lab.Result {
	t.Helper()
	return g.Start(script).Wait(t)
}

// Must runs a script in which every command has to succeed, and returns its output without outer white space.
func (g Guest) Must(t testing.TB, script string) string {
	t.Helper()
	result := g.Run(t, "set -eo pipefail\n"+script)
	if result.Status != 0 {
		t.Fatalf("%s$ %s\n%s%sexit status %d", g.guest.Name, script, result.Stdout, result.Stderr, result.Status)
	}
	return strings.TrimSpace(result.Stdout)
}

// Eventually repeats a script until it succeeds.
func (g Guest) Eventually(t testing.TB, script string) {
	t.Helper()
	g.Must(t, "until (\n"+script+"\n); do sleep 0.2; done")
}

// Put writes a file, and makes the directories above it.
func (g Guest) Put(t testing.TB, path string, data []byte, mode fs.FileMode) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	check(t, g.guest.Put(ctx, path, data, mode))
}

// Get reads a file.
func (g Guest) Get(t testing.TB, path string) []byte {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	data, err := g.guest.Get(ctx, path)
	check(t, err)
	return data
}

// Job is a script that runs in the background, until the lab ends at the latest.
type Job struct {
	*lab.Job
	script string
}

// Start runs a script in the background.
func (g Guest) Start(script string) Job {
	return Job{g.guest.Start(lab.Command{Script: script, User: g.user}), script}
}

// Wait waits for the job, which may fail but not hang.
func (j Job) Wait(t testing.TB) lab.Result {
	t.Helper()
	return j.WaitFor(t, patience)
}

// WaitFor is Wait with another limit.
func (j Job) WaitFor(t testing.TB, limit time.Duration) lab.Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	result, err := j.Job.Wait(ctx)
	if err != nil {
		t.Fatalf("%v\n$ %s\n%s%s", err, j.script, result.Stdout, result.Stderr)
	}
	return result
}

// AwaitOutput waits until the job has printed the text, on either stream.
func (j Job) AwaitOutput(t testing.TB, text string) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		sofar := j.Progress()
		if strings.Contains(sofar.Stdout, text) || strings.Contains(sofar.Stderr, text) {
			return
		}
		if sofar.Status >= 0 || time.Now().After(deadline) {
			t.Fatalf("no %q from\n$ %s\n%s%s", text, j.script, sofar.Stdout, sofar.Stderr)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
