package live

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/kmsg"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// startRun dates a run by the calendar, and by the clock that stamps the kernel's log.
func startRun() *facts.Run {
	uptime, exact := kmsg.Now()
	return &facts.Run{
		Started: facts.Moment{Wall: time.Now(), Uptime: &uptime}, UptimeEstimated: !exact, Root: os.Geteuid() == 0,
	}
}

// readKernelLog adds the messages of this boot to the host. The checks weigh them by their age.
func readKernelLog(ctx context.Context, root string, rules parsers.Rules, host *facts.Host) {
	log, err := kmsg.Open(root)
	if err == nil {
		defer log.Close()
		var seen facts.Host
		seen, err = parseOwn(rules, kmsg.Name, input.Until(ctx, log))
		host.Log, host.Gaps = seen.Log, append(host.Gaps, seen.Gaps...)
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
