// Package live observes and tests this host: the order of a run, its time budget, and the samples of a
// watch. It supervises the workers that do so, and judges nothing.
package live

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/processes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// DefaultPort is the port that IANA assigned to NFS over RDMA.
const DefaultPort = nfstext.RDMAPort

// Options says what a live run looks at.
type Options struct {
	// Target is a path, SERVER:/EXPORT or a server. If empty, it is every NFS/RDMA mount.
	Target string
	// Port is the NFS/RDMA port of a target that is not mounted. With 0 it is that of the mount's options.
	Port int
	// Client is the one client that this host is judged for, as its server. The host's own mounts are then left out.
	Client netip.Addr
	// PID is the process as which Target and Verify.File are looked up. With neither, all its mounts are taken.
	PID int
	// MountOptions are those with which SERVER:/EXPORT is to be mounted. If empty, the host's files tell.
	MountOptions string
	// OrServer is the server that Target stands for, if there is no such path. Observe sets it.
	OrServer string
	// Timeout is how long after Started Observe has returned at the latest. With 0, only each step has a deadline.
	Timeout time.Duration
	// Started defaults to the call of Observe.
	Started time.Time `json:"-"`
	// WaitForLLDP has a walk listen until the switch has spoken.
	WaitForLLDP bool
	// Passive sends and writes nothing.
	Passive bool
	// Fabric also asks the switches and routers on the way to each server.
	Fabric bool
	// Peer is a host that runs "traffic serve".
	Peer string
	// Trace and RPCDebug have the kernel trace during the tests, by tracepoints and by its debug flags.
	Trace, RPCDebug bool
	// Verify adjusts the read verification. Its Path comes from Target.
	Verify nfsrdma.VerifyOptions
	// VerifyOnly accepts a path on any file system, and leaves out the tests that the verification does not need.
	VerifyOnly bool
	// Root is a copy of a host's /sys and /proc to look at, passively, in place of this host.
	Root string
	// Rules recognise the messages in the kernel's log.
	Rules parsers.Rules

	// OnStep hears what the run is busy with, and OnVerification how far the reading has got.
	// Both may be nil, and are called from several goroutines.
	OnStep         func(string)              `json:"-"`
	OnVerification func(*facts.Verification) `json:"-"`
}

// run is the supervisor's side of one live run. It makes no call that can block: workers do.
type run struct {
	Options
	budget budget
	host   *facts.Host
	// scanner takes the reading of the processes from the survey to the second look.
	scanner processes.Scanner
}

// Observe looks at this host and tests its targets. It returns what it has when ctx ends or the
// time is up, whatever hangs. An error means bad input, or that not even the host could be seen.
func Observe(ctx context.Context, options Options) (*facts.Host, error) {
	started := time.Now()
	options.Root = cmp.Or(options.Root, "/")
	options.Passive = options.Passive || options.Root != "/"
	if err := options.throughProcess(); err != nil {
		return nil, err
	}
	r := &run{Options: options, budget: newBudget(cmp.Or(options.Started, started), options.Timeout)}

	tests, cancel := r.budget.forTests(ctx)
	defer cancel()
	if err := r.survey(tests); err != nil {
		return nil, err
	}
	if r.usesOwnNetwork() {
		ctx, tests = worker.InNetworkOf(ctx, r.process()), worker.InNetworkOf(tests, r.process())
		if err := r.survey(tests); err != nil {
			return nil, err
		}
	}
	if err := r.inspectServer(tests); err != nil {
		return nil, err
	}
	switch {
	case r.Passive:
	case r.onLocalFileSystem():
		r.testTargets(tests)
	default:
		capture := r.startCapture(tests)
		finishWalks := r.startWalks(tests)
		r.testPeer(tests)
		r.testTargets(tests)
		capture.stop()
		finishWalks()
		r.testLoopback(tests)
		r.lookAgain(context.WithoutCancel(ctx))
		capture.addTo(r.host)
	}

	for _, target := range r.host.Targets {
		if v := target.Verification; v != nil && v.BadInput != "" {
			return nil, errors.New(v.BadInput)
		}
	}
	r.host.Run.Elapsed, r.host.Run.Timeout = time.Since(started), r.Timeout
	if r.VerifyOnly {
		r.host.Run.Scope = facts.ScopeFile
	}
	r.host.Run.Interrupted = ctx.Err() != nil
	return r.host, nil
}

func (r *run) onLocalFileSystem() bool {
	return len(r.host.Targets) == 1 && r.host.Targets[0].Server == ""
}

func (r *run) step(what string) {
	if r.OnStep != nil {
		r.OnStep(what)
	}
}
