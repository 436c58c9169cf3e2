package live

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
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
		var seen facts.Host
		seen, err = parseOwn(rules, kmsg.Name, input.Until(ctx, log))
		host.Log = seen.Log
	}
	if root == "/" || !errors.Is(err, fs.ErrNotExist) {
		noteLogFailure(host, err)
	}
}

func noteLogFailure(host *facts.Host, err error) {
	gap := facts.Gap{Layer: string(diagnosis.Adapter), What: "the kernel log"}
	switch {
	case err == nil:
		return
	case errors.Is(err, fs.ErrPermission):
		gap.Reason, gap.Advice = "permission denied", "run as root"
	case errors.Is(err, fs.ErrNotExist):
		gap.Reason, gap.Advice = "there is no "+kmsg.Name, "give the output of dmesg to analyze"
	default:
		gap.Reason = err.Error()
	}
	if !slices.Contains(host.Gaps, gap) {
		host.Gaps = append(host.Gaps, gap)
	}
}

// parseOwn returns what this host's own text tells, also before an error.
func parseOwn(rules parsers.Rules, name string, text io.Reader) (facts.Host, error) {
	reader := rules.NewReader()
	err := reader.Read(name, "", text)
	for _, host := range reader.Hosts() {
		if host.Name == "" {
			return *host, err
		}
	}
	return facts.Host{}, err
}
