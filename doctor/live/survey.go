package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/userfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/mounts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/processes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/observe"
)

// surveyed is a host before any test, and the options with their paths resolved.
type surveyed struct {
	// Host is no wireHost, since encoding/json scans the text of a marshaler twice more.
	Host   hostMessage
	Verify nfsrdma.VerifyOptions
	// Scanner holds the first reading of the processes.
	Scanner processes.Scanner
}

var surveyJob = worker.Define("survey", func(ctx context.Context, o Options, publish func(surveyed)) error {
	debug.SetGCPercent(400) // this process lives for a moment, and keeps most of what it allocates
	var scanner processes.Scanner
	host, err := surveyHost(ctx, &o, &scanner)
	if err == nil {
		publish(surveyed{wireHost{host}.message(), o.Verify, scanner})
	}
	return err
})

// survey observes the host and chooses the targets. It sends nothing but a name lookup.
func (r *run) survey(ctx context.Context) (err error) {
	r.step("Looking at this host")
	request := r.Options
	request.Verify.TimeStorage = !r.VerifyOnly
	if _, _, isRemote := r.splitServer(); !isRemote {
		request.Target, err = userfile.Absolute(r.Target)
		if mayBeServer(r.Target) && !r.VerifyOnly && r.Verify.File == "" {
			request.OrServer = r.Target
		}
	}
	if err == nil {
		request.Verify.File, err = userfile.Absolute(r.Verify.File)
	}
	if err == nil && !isHexadecimal(r.Verify.Checksum) {
		request.Verify.Checksum, err = userfile.Absolute(r.Verify.Checksum)
	}
	if err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	outcome := surveyJob.Run(ctx, request, worker.Options[surveyed]{Grace: r.budget.grace})
	switch {
	case outcome.State != nil:
	case errors.Is(outcome.Err, context.DeadlineExceeded):
		return errors.New("the time ran out before this host could be looked at; raise --timeout")
	default:
		return cmp.Or(outcome.Err,
			errors.New("this host's own /proc and /sys did not answer in time; look for hung tasks in dmesg"))
	}
	r.host, r.Verify, r.scanner = outcome.State.Host.host(), outcome.State.Verify, outcome.State.Scanner
	return nil
}

// isHexadecimal tells a digest from the name of a file of digests.
func isHexadecimal(text string) bool {
	const shortestDigest = 32
	return len(text) >= shortestDigest && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

func surveyHost(ctx context.Context, o *Options, scanner *processes.Scanner) (*facts.Host, error) {
	run := startRun()
	run.Passive = o.Passive
	mounts, err := nfsrdma.MountsWith(o.Root, o.process())
	if err != nil {
		return nil, err
	}
	targets, err := chooseTargetsInTime(ctx, o, mounts)
	if err != nil {
		return nil, err
	}
	if len(targets) == 1 && targets[0].Server == "" {
		name, _ := os.Hostname() // a report can do without it
		return &facts.Host{Name: name, Run: run, Targets: targets}, nil
	}

	if o.Client.IsValid() {
		targets = nil
	}
	busyWith := loadBeforeTests(ctx, o, mounts, targets)
	host := observe.Host(ctx, o.Root)
	host.Run, host.Mounts, host.Targets, host.Load = run, mounts, targets, busyWith
	host.Client = nfsrdma.ObserveClient(o.Root)
	if !o.Passive && slices.ContainsFunc(targets, func(t facts.Target) bool { return t.Wanted != nil }) {
		host.Client.Security = nfsrdma.ObserveSecurity(o.Root)
	}
	if o.Target == "" && o.Verify.File == "" && o.PID == 0 {
		host.Server = observeServer(ctx, o.Root, host)
	}
	if host.Server != nil && o.Client.IsValid() {
		host.Server.Asked = &facts.AskedClient{
			Address: o.Client, Path: observe.Trace(ctx, o.Root, host, o.Client, netip.Addr{}),
		}
	}
	tracePaths(ctx, o.Root, host)
	if o.Root == "/" {
		followFirewall(ctx, host)
	}
	observe.Counters(ctx, o.Root, host)
	if o.Root == "/" {
		scanProcesses(ctx, o.Root, scanner, host)
	}
	observeLoad(ctx, o, host)
	if o.Passive {
		readKernelLog(ctx, o.Root, o.Rules, host)
	}
	if o.Passive && o.Root == "/" {
		watchForStalls(ctx, host)
		if anyMountActive(host) || host.Load.Workloads != nil {
			scanProcesses(ctx, o.Root, scanner, host)
		}
	}
	return host, nil
}

// watchForStalls stands in for the tests that a passive run does not make.
func watchForStalls(ctx context.Context, host *facts.Host) {
	var watched []*facts.Mount
	for _, target := range host.Targets {
		if target.Mount != nil && target.Mount.OverRDMA() {
			watched = append(watched, target.Mount)
		}
	}
	nfsrdma.WatchForStalls(ctx, watched, min(mounts.Patience, timeLeft(ctx)*2/3))
}

// chooseTargetsInTime allows for a path that leads through some other file system that hangs.
func chooseTargetsInTime(ctx context.Context, o *Options, mounts []facts.Mount) ([]facts.Target, error) {
	type choice struct {
		options Options
		targets []facts.Target
		err     error
	}
	c := choice{options: *o}
	chosen, returned := await(ctx, func() choice {
		c.targets, c.err = chooseTargets(ctx, &c.options, mounts)
		return c
	})
	if !returned {
		return nil, fmt.Errorf("%s: following the path did not end in time", cmp.Or(o.Target, o.Verify.File))
	}
	*o = chosen.options
	return chosen.targets, chosen.err
}

const nfsdFiles = "/proc/fs/nfsd"

// observeServer allows for nfsd's files, which wait for a lock that a hung nfsd can hold.
func observeServer(ctx context.Context, root string, host *facts.Host) *facts.Server {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	server, returned := await(ctx, func() *facts.Server { return nfsrdma.ObserveServer(root) })
	if !returned {
		host.Gaps = append(host.Gaps,
			facts.Gap{Layer: "rpc", What: nfsdFiles, Reason: "reading it did not end in time", Blocked: true})
	}
	return server
}
