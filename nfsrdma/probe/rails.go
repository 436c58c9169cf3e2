package probe

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
)

const (
	// leastPatience is how long a connect on a further rail is waited for. ARP asks again after one second.
	leastPatience = 1500 * time.Millisecond
	// patienceFactor stretches that for a server that was slow to accept on the first rail.
	patienceFactor = 20
	// blindTries is how many rails are tried in vain, while RDMA has answered on none, before the server counts as
	// gone.
	blindTries = 2
	// retries is how often an unanswered connect is made again, if the address answers otherwise.
	retries = 2
)

// Rails probes each of the target's further rails that has no probe yet, after its own has been probed. It makes one
// connect at a time. Only if all answer does it go on to sizes, and then only to those of a few packets: the larger
// ones depend on the server and not on the path. It hands publish the rails after each step.
func Rails(ctx context.Context, target *facts.Target, publish func([]facts.Rail)) {
	var mutex sync.Mutex
	rails := slices.Clone(target.Rails)
	var probers []*railProber
	for i := range rails {
		if rails[i].Probe != nil {
			continue
		}
		r := newRailProber(ctx, target, i, func(soFar *facts.Probe) {
			mutex.Lock()
			defer mutex.Unlock()
			rails[i].Probe = soFar
			publish(rails)
		})
		defer r.stopAsking()
		probers = append(probers, r)
	}

	firstAnswers := target.AllRails()[0].Answers()
	alive := connectAll(ctx, probers, firstAnswers)
	sound := firstAnswers && !slices.ContainsFunc(probers, (*railProber).failsInUse)
	for _, r := range probers {
		if !r.tried || !alive {
			r.stopAsking()
		}
		r.rdmaDone.raise()
		r.stopAwaitingTCP(ctx, r.started)
		r.asking.Wait()
		if sound && r.answered {
			sound = r.climbBothWays(ctx)
		}
		r.close(ctx, r.client)
		r.record(ctx, func(result *facts.Probe) { result.Finished = r.tried })
	}
}

// railProber is the prober of one rail. It asks the address over TCP until RDMA has answered.
type railProber struct {
	*prober
	assumed    bool
	tried      bool
	answered   bool
	asking     sync.WaitGroup
	stopAsking context.CancelFunc
}

func newRailProber(ctx context.Context, whole *facts.Target, index int, publish func(*facts.Probe)) *railProber {
	target := whole.OnRail(index + 1)
	target.Mount.RSize, target.Mount.WSize = unadvertised, unadvertised
	r := &railProber{prober: newProber(ctx, target, publish), assumed: whole.Rails[index].Assumed}
	r.dialer.Timeout = leastPatience
	if first := whole.Probe; first != nil && first.Connected() {
		quickest := slices.MinFunc(first.Connects, func(a, b facts.Attempt) int { return cmp.Compare(a.Took, b.Took) })
		r.dialer.Timeout = max(leastPatience, patienceFactor*quickest.Took)
	}
	ctx, r.stopAsking = context.WithCancel(ctx)
	started := r.started
	r.asking.Go(func() { r.askOverTCP(ctx) })
	r.asking.Go(func() { r.explainSilence(ctx, started) })
	return r
}

// askOverTCP is overTCP for an address whose server is known already.
func (r *railProber) askOverTCP(ctx context.Context) {
	config := builtinclient.Config(r.target)
	client := nfs.New(config)
	defer r.close(ctx, client)
	defer close(r.tcpDone)
	askHost := sync.OnceFunc(func() { r.askHost(ctx, client) })
	timer := time.AfterFunc(hostDelay, askHost)
	null := attempt(0, func() error { return r.firstCall(ctx, client) })
	r.record(ctx, func(result *facts.Probe) { result.TCP.Port, result.TCP.NFS = int(config.TCPPort), &null })
	if !timer.Stop() || !null.Arrived() {
		askHost()
	}
}

// connectAll takes first the addresses that answer over TCP. It starts with the last, since neighbours tend to fail
// together. alive says that RDMA has answered on some rail.
func connectAll(ctx context.Context, probers []*railProber, alive bool) bool {
	last := max(len(probers)-1, 0)
	waiting := slices.Concat(probers[last:], probers[:last])
	for blind := 0; len(waiting) > 0 && ctx.Err() == nil; blind++ {
		if !alive && blind == blindTries {
			return false
		}
		next := max(slices.IndexFunc(waiting, (*railProber).hostAnswers), 0)
		alive = waiting[next].connect(ctx) || alive
		waiting = slices.Delete(waiting, next, next+1)
	}
	// The wait was too short for the kernel to repeat a lost request.
	until := time.Now().Add(retries * leastPatience)
	for range retries {
		for _, r := range probers {
			if alive && !r.answered && r.hostAnswers() && time.Now().Before(until) && ctx.Err() == nil {
				r.connect(ctx)
			}
		}
	}
	return alive
}

func (r *railProber) connect(ctx context.Context) bool {
	r.tried, r.answered = true, r.null(ctx).Arrived()
	if r.answered {
		r.stopAsking()
	}
	return r.answered
}

func (r *railProber) hostAnswers() bool { return r.heardTCP.happened() }

func (r *railProber) failsInUse() bool { return !r.answered && !r.assumed }

func (r *railProber) climbBothWays(ctx context.Context) (intact bool) {
	r.started, r.dialer.Timeout = time.Now(), 0
	// Other rails may share the port, so its counters are this one's only from now on.
	r.portCounters = nil
	r.count(ctx)
	defer r.count(ctx)
	access := r.reachExport(ctx, r.client)
	r.record(ctx, func(result *facts.Probe) { result.ExportOverRDMA = access })
	return r.climbToServer(ctx) && r.climbFromServer(ctx)
}
