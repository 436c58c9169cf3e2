// Package speedcheck says where a mount's time goes, and warns of a stage that is far slower than the others
// allow. It judges a live run's timed calls, the counters of a running workload, a server's load, and what dd and
// fio printed.
package speedcheck

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// Checks returns the checks of speed.
func Checks() []diagnosis.Check {
	return []diagnosis.Check{
		{For: condition.SlowCalls, Run: unlessWatched(checkTarget)},
		{For: condition.SlowCalls, PerHost: true, Run: checkPastedWorkloads},
		{For: condition.SlowCalls, PerHost: true, Run: checkTransfers},
		{For: condition.BusyThreads, PerHost: true, Run: unlessWatched(checkServer)},
	}
}

// unlessWatched spares a watch, whose samples are too short for a verdict: each stall that ended would be one.
func unlessWatched(judge func(*diagnosis.Pass)) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		if p.Host.Run == nil || !p.Host.Run.Watched {
			judge(p)
		}
	}
}

// checkTarget goes by the run's own calls if it timed any, and else by those of the mount's programs.
func checkTarget(p *diagnosis.Pass) {
	t := p.Target
	if t == nil || t.Mount != nil && !t.Mount.OverRDMA() {
		return
	}
	var a *assessment
	switch timed := newTimed(p); {
	case timed != nil:
		a = timed.assess()
	case t.Mount == nil, t.Verification != nil && t.Verification.Hang != nil:
		return
	default:
		a = assessWorkload(p.Host, t.Mount, runningWorkload(p.Host, t.Mount))
		if !a.busy { // A mount at full speed keeps the processors busy by itself.
			a.judgeCPU(p.Host)
		}
		a.judgeSettings(p, nil)
	}
	a.publish(p)
}

// emulated reports whether the host's RDMA is done in software, so that its ports' rates say nothing of its speed.
func emulated(host *facts.Host) bool {
	return slices.ContainsFunc(host.Devices, func(d facts.Device) bool { return drivers.OfDevice(&d).Software })
}

func mountName(m *facts.Mount) string { return cmp.Or(m.MountPoint, "the mount") }

func quote(source, format string, args ...any) facts.Source {
	return facts.Source{Name: source, Text: fmt.Sprintf(format, args...)}
}

// rate is in bytes a second.
func rate[T int | uint64](bytes T, took time.Duration) float64 {
	if took <= 0 {
		return 0
	}
	return float64(bytes) / took.Seconds()
}

func timeFor(bytes, bytesPerSecond float64) time.Duration {
	return units.Seconds(bytes / bytesPerSecond)
}
