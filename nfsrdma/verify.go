package nfsrdma

import (
	"context"
	"maps"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/counters"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/probe"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/verify"
)

// VerifyOptions says what Verify reads.
type VerifyOptions = verify.Options

// Verify reads a file back through the target's mount, or from a local file system if it has none, and
// narrows down what goes wrong. Run Probe first: the mount is spared what the probe lost.
//
// It returns the target with a Verification, and with a Probe that may have proven more. It fits its work
// into ctx's deadline, and needs up to three seconds to clean up after ctx is cancelled. A call that hangs
// stays behind and can keep the process from exiting, so use a process that can be abandoned: publish,
// which may be nil, is handed the results so far.
func Verify(ctx context.Context, target facts.Target, options VerifyOptions, publish func(facts.Target)) facts.Target {
	helpers := verify.Helpers{Mounts: func() []facts.Mount {
		// Without them an earlier run's write counts as unanswered.
		mounts, _ := MountsWith("/", hosttree.ProcessOf(target.Name))
		return mounts
	}}
	if mount := target.Mount; mount != nil {
		helpers.MountCounters = func() facts.Counters { return mountCounters(mount) }
	}
	if path := target.Path; path != nil && path.Device != "" && target.Mount != nil && target.Mount.OverRDMA() {
		helpers.PortCounters = func() facts.Counters { return counters.Read("/", path.Device, path.Port) }
	}
	if target.Mount != nil && target.Address.IsValid() {
		tcp, rdma := verify.NewBuiltInClient(builtinclient.OverTCP(&target)), verify.NewBuiltInClient(builtinclient.OverRDMA(&target))
		helpers.TCP, helpers.RDMA, helpers.ProveReads = tcp, rdma, probe.ProveReads
		defer func() {
			var closing sync.WaitGroup
			closing.Go(func() { tcp.Close(ctx) })
			closing.Go(func() { rdma.Close(ctx) })
			closing.Wait()
		}()
	}
	return verify.Run(ctx, target, options, helpers, publish)
}

// mountCounters returns a mount's own counters with the sums of its connections', or nil.
func mountCounters(of *facts.Mount) facts.Counters {
	mounts, _ := MountsWith("/", hosttree.ProcessOf(of.MountPoint)) // Without them the report says less.
	for _, mount := range mounts {
		if mount.DeviceNumber != of.DeviceNumber || len(mount.Transports) == 0 {
			continue
		}
		// An operation has no counters until it is first used.
		sums := facts.Counters{}
		for _, operation := range []string{"OPEN", "CREATE", "READ", "WRITE", "COMMIT"} {
			sums[operation+".ops"], sums[operation+".errors"] = 0, 0
		}
		maps.Copy(sums, mount.Counters)
		for _, transport := range mount.Transports {
			for name, value := range transport.Counters {
				sums[name] += value
			}
		}
		return sums
	}
	return nil
}
