package live

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/userfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/pause"
)

const (
	samplerLabel = "watch"
	// sampleLimit is the time for one sample, in which several reads may each be given up.
	sampleLimit = 20 * time.Second
	// restartPause keeps a worker that fails at once from being started in a tight loop.
	restartPause = 5 * time.Second
)

// Sampling says how a host is sampled.
type Sampling struct {
	Interval time.Duration
	// Detailed is for somebody who looks on. Each sample then reads the processes, and a server's load by client.
	Detailed bool
}

// tuneCollector trades memory for time while somebody looks on: nearly all that a sample allocates is garbage by the
// next.
func (s Sampling) tuneCollector() {
	if s.Detailed {
		debug.SetGCPercent(400)
	}
}

// IsExport reports whether a target is SERVER:/EXPORT, and no path.
func IsExport(target string) bool {
	_, _, isRemote := splitRemote(target)
	return isRemote
}

// Sample hands each a new picture of this host at every interval, until ctx ends. The counters'
// changes in it are those since the one before. Of the options it uses Target, Port, Passive, Root and Rules.
//
// One worker takes the samples. It is replaced when it falls silent, but only once the kernel has let
// it go. Meanwhile the samples say that the watch has stalled. An error means bad input.
func Sample(ctx context.Context, options Options, sampling Sampling, each func(*facts.Host)) (err error) {
	if !IsExport(options.Target) {
		if options.Target, err = userfile.Absolute(options.Target); err != nil {
			return err
		}
	}
	options.Root = cmp.Or(options.Root, "/")
	sampling.tuneCollector()
	var last *facts.Host
	for ; ctx.Err() == nil; pause.For(ctx, restartPause) {
		if stuck := worker.Stuck(samplerLabel); len(stuck) > 0 {
			each(stalled(last,
				fmt.Sprintf("process %d, which took the samples, is stuck in the kernel; see dmesg", stuck[0])))
			continue
		}
		outcome := samplerJob.Run(ctx, samplerRequest{options, sampling}, worker.Options[sampleMessage]{
			Label: samplerLabel, Silence: sampling.Interval + sampleLimit,
			OnState: func(sample sampleMessage) {
				last = sample.unpack()
				each(last)
			},
		})
		switch {
		case ctx.Err() != nil:
		case outcome.Abandoned:
			each(stalled(last, "this host's own /proc and /sys did not answer in time"))
		case outcome.Err != nil && last == nil:
			return outcome.Err
		case outcome.Err != nil:
			each(stalled(last, outcome.Err.Error()))
		}
	}
	return nil
}

// stalled makes the sample that stands for none. A device that had stopped answering is the likely cause.
func stalled(last *facts.Host, why string) *facts.Host {
	last = cmp.Or(last, &facts.Host{})
	return &facts.Host{
		Name:    last.Name,
		Run:     &facts.Run{Started: startRun().Started, Passive: true, Watched: true, Stalled: why},
		Devices: slices.DeleteFunc(slices.Clone(last.Devices), func(d facts.Device) bool { return !d.Blocked }),
	}
}
