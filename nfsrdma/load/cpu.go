package load

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/pause"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

const (
	cpuLooks   = 5
	cpuPause   = 10 * time.Millisecond
	shareTrial = 150 * time.Millisecond
	// plenty is a share that needs no closer look.
	plenty = 0.65
)

// ConfirmCPU looks again at processors that were in demand, and keeps the milder reading. A burst is no starvation.
func ConfirmCPU(ctx context.Context, load *facts.Load) {
	if load.CPU == nil || load.CPU.Share == 0 || load.CPU.Share > plenty {
		return
	}
	if later := watchCPUs(ctx, hosttree.Open("/")); later != nil && ctx.Err() == nil &&
		(later.Share == 0 || later.Share > load.CPU.Share) {
		load.CPU = later
	}
}

// watchCPUs ends with the first look that finds a processor idle.
func watchCPUs(ctx context.Context, tree *hosttree.Tree) *facts.CPULoad {
	load := &facts.CPULoad{CPUs: onlineCPUs(tree)}
	var counts []int
	for len(counts) < cpuLooks {
		var average float64
		var runnable int
		_, err := fmt.Sscanf(tree.Value("/proc/loadavg"), "%f %f %f %d/", &average, &average, &average, &runnable)
		if err != nil {
			return nil
		}
		if load.Runnable = max(runnable-1, 0); load.Runnable < load.CPUs || !pause.For(ctx, cpuPause) {
			return load
		}
		counts = append(counts, load.Runnable)
	}
	slices.Sort(counts)
	load.Runnable, load.Share = counts[len(counts)/2], shareOfOneCPU()
	return load
}

// onlineCPUs counts the host's, like /proc/loadavg, and not only those that this process may use.
func onlineCPUs(tree *hosttree.Tree) int {
	return max(len(tree.List("/sys/devices/system/cpu", "cpu[0-9]*")), runtime.NumCPU())
}

// shareOfOneCPU computes for a moment. A count of threads alone would not tell those that give way from those that do
// not.
func shareOfOneCPU() float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	used := func() time.Duration {
		var t unix.Timespec
		_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t) // Without it the share is 0, which means unknown.
		return time.Duration(t.Nano())
	}
	started, before := time.Now(), used()
	var got time.Duration
	for time.Since(started) < shareTrial {
		if got = used() - before; got > shareTrial/4 && got.Seconds() > plenty*time.Since(started).Seconds() {
			break
		}
	}
	return min(got.Seconds()/time.Since(started).Seconds(), 1)
}
