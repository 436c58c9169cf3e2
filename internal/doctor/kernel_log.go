package doctor

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"time"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/kmsg"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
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

// readKernelLog adds the messages of this boot to the host. The checks weigh them by their age.
func readKernelLog(ctx context.Context, root string, rules parsers.Rules, host *facts.Host) {
	log, err := kmsg.Open(root)
	if err == nil {
		defer log.Close()
		host.Log, err = ParseKernelLog(ctx, log, rules)
	}
	gap := facts.Gap{Layer: string(diagnosis.Adapter), What: "the kernel log"}
	switch {
	case err == nil, root != "/" && errors.Is(err, fs.ErrNotExist):
		return
	case errors.Is(err, fs.ErrPermission):
		gap.Reason, gap.Advice = "permission denied", "run as root"
	case errors.Is(err, fs.ErrNotExist):
		gap.Reason, gap.Advice = "there is no "+kmsg.Name, "give the output of dmesg to analyze"
	default:
		gap.Reason = err.Error()
	}
	host.Gaps = append(host.Gaps, gap)
}

// ParseKernelLog returns the events in what the log has to give now, also those before an error.
func ParseKernelLog(ctx context.Context, log io.Reader, rules parsers.Rules) (facts.Log, error) {
	reader := rules.NewReader()
	err := reader.Read(kmsg.Name, "", input.Until(ctx, log))
	for _, host := range reader.Hosts() {
		if host.Name == "" {
			return host.Log, err
		}
	}
	return facts.Log{}, err
}
