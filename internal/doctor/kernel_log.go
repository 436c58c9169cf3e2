package doctor

import (
	"context"
	"time"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// now includes the clock by which the kernel stamps its log.
func now() facts.Moment {
	moment := facts.Moment{Wall: time.Now()}
	var sinceBoot unix.Timespec
	if unix.ClockGettime(unix.CLOCK_MONOTONIC, &sinceBoot) == nil {
		moment.Uptime = new(time.Duration(sinceBoot.Nano()).Seconds())
	}
	return moment
}

func readKernelLog(_ context.Context, _ string, host *facts.Host) {
	host.Gaps = append(host.Gaps, facts.Gap{Layer: "tool", What: "the kernel log", Reason: "it is not read yet"})
}
