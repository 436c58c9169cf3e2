package worker

import (
	"context"
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	Main()
	os.Exit(m.Run())
}

type progress struct {
	PID  int
	Step string
}

var testJob = Define("test", func(ctx context.Context, how string, publish func(progress)) error {
	publish(progress{os.Getpid(), "started"})
	switch how {
	case "fail":
		return errors.New("no such file")
	case "panic":
		panic("boom")
	case "hang":
		time.Sleep(time.Hour)
	case "clean up":
		<-ctx.Done()
		publish(progress{Step: "cleaned up after: " + ctx.Err().Error()})
	}
	return nil
})

// runAndCancel cancels the job as soon as it has started.
func runAndCancel(t *testing.T, how string, grace time.Duration) Outcome[progress] {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	return testJob.Run(ctx, how, Options[progress]{Grace: grace, OnState: func(progress) { cancel() }})
}

func TestStateAndErrorComeBack(t *testing.T) {
	got := testJob.Run(t.Context(), "fail", Options[progress]{})
	if got.State.Step != "started" || got.State.PID == os.Getpid() || got.Err.Error() != "no such file" || got.Abandoned {
		t.Errorf("got %+v with state %+v", got, got.State)
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	got := testJob.Run(t.Context(), "panic", Options[progress]{})
	if got.Err == nil || !strings.Contains(got.Err.Error(), "panic: boom") || got.State.Step != "started" {
		t.Errorf("got %+v", got)
	}
}

func TestHungWorkerIsKilledAndItsStateKept(t *testing.T) {
	got := runAndCancel(t, "hang", 50*time.Millisecond)
	if !got.Abandoned || got.Err != nil || got.State.Step != "started" {
		t.Fatalf("got %+v", got)
	}
	for deadline := time.Now().Add(10 * time.Second); syscall.Kill(got.State.PID, 0) == nil; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the worker is still there")
		}
	}
}

func TestCancelledWorkerCleansUp(t *testing.T) {
	got := runAndCancel(t, "clean up", time.Minute)
	if got.Abandoned || got.State.Step != "cleaned up after: context canceled" {
		t.Errorf("got %+v with state %+v", got, got.State)
	}
}

func TestSilentWorkerIsStopped(t *testing.T) {
	got := testJob.Run(t.Context(), "hang", Options[progress]{Silence: 100 * time.Millisecond, Grace: 50 * time.Millisecond})
	if !got.Abandoned {
		t.Errorf("got %+v", got)
	}
}
