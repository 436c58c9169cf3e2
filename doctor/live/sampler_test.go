package live

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/top"
)

// crowdedHost has a tenth of its processes with four threads, and a hundredth blocked on a mount.
func crowdedHost(tb testing.TB, mounts, processes int) string {
	tb.Helper()
	root := fixture.Large(2, mounts).Write(tb)
	for i := range processes {
		p := fixture.Process{PID: 10_000 + 4*i, Name: fmt.Sprint("program-", i), Switches: 5}
		if i%10 == 0 {
			p.Threads = 4
		}
		if i%100 == 0 {
			p.Stack, p.MountID = []string{"folio_wait_bit_common", "filemap_read", "nfs_file_read"}, 100+i%mounts
		}
		p.WriteTo(tb, root)
	}
	return root
}

// topSampler returns a function that does all the work of one sample of top, in this process: the worker's
// reading, with every process; the message; the checks; the rates; and the text.
func topSampler(tb testing.TB, root string) func() *top.Sample {
	tb.Helper()
	s := newSampler(samplerRequest{Options{Root: root, Passive: true}, Sampling{time.Second, true}})
	var meter top.Meter
	return func() *top.Sample {
		s.processes.due = time.Time{}
		if err := s.take(tb.Context()); err != nil {
			tb.Fatal(err)
		}
		var message sampleMessage
		encoded, err := json.Marshal(packSample(s.host))
		if err != nil || json.Unmarshal(encoded, &message) != nil {
			tb.Fatal("the sample cannot be sent:", err)
		}
		sample := meter.Add(doctor.Judge(message.unpack()))
		if err := sample.WriteText(io.Discard); err != nil {
			tb.Fatal(err)
		}
		return sample
	}
}

func TestASampleOfTopHasEveryMountAndWaitingProgram(t *testing.T) {
	next := topSampler(t, crowdedHost(t, 3, 101))
	next()
	sample := next()
	if len(sample.Mounts) != 3 || len(sample.Ports) != 2 || len(sample.Programs) != 2 || sample.Programs[1].Program != "program-100" {
		t.Errorf("got %+v", sample)
	}
}

func TestASampleArrivesWhole(t *testing.T) {
	s := newSampler(samplerRequest{Options: Options{Root: crowdedHost(t, 3, 1), Passive: true}})
	if err := s.take(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.host.Mounts[0].Counters["READ.ops"], s.host.Mounts[1].Counters = math.MaxUint64, nil
	want, _ := json.Marshal(s.host)
	encoded, _ := json.Marshal(packSample(s.host))
	var message sampleMessage
	if err := json.Unmarshal(encoded, &message); err != nil {
		t.Fatal(err)
	}
	for name, host := range map[string]*facts.Host{"arrived": message.unpack(), "stayed": s.host} {
		if got, _ := json.Marshal(host); !bytes.Equal(got, want) {
			t.Errorf("what %s is\n%s\nwant\n%s", name, got, want)
		}
	}
}

// BenchmarkTopSample also reports the processors' time and the fastest sample, which other work changes less.
func BenchmarkTopSample(b *testing.B) {
	next := topSampler(b, crowdedHost(b, 500, 5000))
	if sample := next(); len(sample.Mounts) != 500 || len(sample.Programs) != 50 {
		b.Fatalf("got %d mounts and %d programs", len(sample.Mounts), len(sample.Programs))
	}
	var before, after syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &before)
	Sampling{Detailed: true}.tuneCollector()
	fastest := time.Hour
	for b.Loop() {
		started := time.Now()
		next()
		fastest = min(fastest, time.Since(started))
	}
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &after)
	used := after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()
	b.ReportMetric(float64(used)/1e6/float64(b.N), "CPU-ms/op")
	b.ReportMetric(fastest.Seconds()*1000, "fastest-ms")
}

// BenchmarkTopMemory has a process end and a new one block before each of 10,000 samples.
func BenchmarkTopMemory(b *testing.B) {
	const samples, warmUp, mostGrowth = 10_000, 100, 256 << 10
	root := crowdedHost(b, 4, 20)
	next := topSampler(b, root)
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	const firstPID = 100_000
	dirOf := func(pid int) string { return fmt.Sprint(root, "/proc/", pid) }
	fixture.Process{PID: firstPID, Stack: []string{"rpc_wait_bit_killable"}, MountID: 100}.WriteTo(b, root)
	var early float64
	for i := range samples * b.N {
		old, pid := firstPID+i, firstPID+i+1
		if os.Rename(dirOf(old), dirOf(pid)) != nil ||
			os.Rename(fmt.Sprint(dirOf(pid), "/task/", old), fmt.Sprint(dirOf(pid), "/task/", pid)) != nil {
			b.Fatal("cannot replace the process")
		}
		next()
		if i == warmUp {
			early = heap()
		}
	}
	late := heap()
	next() // It keeps the sampler among what is counted.
	b.ReportMetric(early/1024, "KiB-early")
	b.ReportMetric(late/1024, "KiB-late")
	if late > early+mostGrowth {
		b.Errorf("the heap grew from %.0f to %.0f bytes", early, late)
	}
}
