package stack_test

import (
	"syscall"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
)

// BenchmarkPassive is diagnose --passive from the worker's start to the verdict.
func BenchmarkPassive(b *testing.B) {
	root := fixture.Large(16, 500).Write(b)
	before := processorTime(b)
	for b.Loop() {
		if report := doctor.Judge(observeTree(b, root)); len(report.Targets) != 500 || report.Verdict.Status != diagnosis.StatusOK {
			b.Fatalf("%d targets: %+v", len(report.Targets), report.Verdict)
		}
	}
	b.ReportMetric(float64((processorTime(b)-before).Milliseconds())/float64(b.N), "cpu-ms/op")
}

// processorTime includes that of the workers.
func processorTime(tb testing.TB) (sum time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			tb.Fatal(err)
		}
		sum += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return sum
}
