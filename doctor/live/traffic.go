package live

import (
	"context"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/drivers"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/portuse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/traffic"
)

var peerJob = worker.Define("peer", func(ctx context.Context, peer string, publish func(facts.Traffic)) error {
	publish(traffic.Run(ctx, traffic.RunOptions{
		Host: peer, Duration: 100 * time.Millisecond,
		Progress: func(_ string, soFar facts.Traffic) { publish(soFar) },
	}))
	return nil
})

var loopbackJob = worker.Define("loopback", func(ctx context.Context, o traffic.LoopbackOptions, publish func(facts.Traffic)) error {
	publish(traffic.Loopback(ctx, o))
	return nil
})

// testPeer leaves at least half of the time to the targets.
func (r *run) testPeer(ctx context.Context) {
	if r.Peer == "" {
		return
	}
	r.step("Exchanging RDMA traffic with " + r.Peer)
	limit := timeLeft(ctx)
	if len(r.host.Targets) > 0 {
		limit /= 2
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	r.keepTraffic("traffic", "the test with "+r.Peer,
		peerJob.Run(ctx, r.Peer, worker.Options[facts.Traffic]{Grace: r.budget.briefGrace}))
}

// testLoopback tests the local verbs stack when no peer and no server has.
func (r *run) testLoopback(ctx context.Context) {
	options, possible := loopbackPort(r.host)
	if !possible || r.Peer != "" || r.VerifyOnly || verbsProven(r.host) || timeLeft(ctx) < leastForTarget {
		return
	}
	r.step("Testing " + options.Port.Device + " against itself")
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	r.keepTraffic("verbs", "the loopback test",
		loopbackJob.Run(ctx, options, worker.Options[facts.Traffic]{Grace: r.budget.briefGrace}))
}

// verbsProven reports whether each target's server has answered over RDMA, if only to reject, and no data
// went wrong that a faulty adapter could be blamed for.
func verbsProven(host *facts.Host) bool {
	rejected := func(connect facts.Attempt) bool {
		return connect.Failure != nil && connect.Failure.RDMA != nil &&
			outcome.Of(outcome.SignsOf(connect.Failure.RDMA)).Refused()
	}
	inDoubt := func(t facts.Target) bool {
		if v := t.Verification; v != nil && (len(v.Faults) > 0 || v.Checksum.Mismatch()) {
			return true
		}
		return t.Probe == nil || !t.Probe.Connected() && !slices.ContainsFunc(t.Probe.Connects, rejected)
	}
	return len(host.Targets) > 0 && !slices.ContainsFunc(host.Targets, inDoubt)
}

func (r *run) keepTraffic(layer, what string, ended worker.Outcome[facts.Traffic]) {
	if ended.State != nil {
		r.host.Traffic = append(r.host.Traffic, *ended.State)
	}
	noteFailure(r.host, layer, what, ended)
}

// loopbackPort picks the first active port that a target uses or, with no targets, the first active one.
func loopbackPort(host *facts.Host) (traffic.LoopbackOptions, bool) {
	if host.Verbs != nil && host.Verbs.Unavailable != "" {
		return traffic.LoopbackOptions{}, false
	}
	for _, p := range portuse.Of(host) {
		if p.State != facts.PortActive || p.Path == nil && len(host.Targets) > 0 {
			continue
		}
		if topology.Isolated(host) && drivers.OfDevice(p.Device).Module == drivers.SoftRoCE {
			continue // It sends only in the host's network namespace.
		}
		options := traffic.LoopbackOptions{Port: facts.PortChoice{Device: p.Device.Name, Port: p.Number}}
		if p.Path != nil {
			options.Address = p.Path.SourceAddress
		} else if link := p.Carrier; link != nil && len(link.Addresses) > 0 &&
			link.Addresses[0].Addr().IsGlobalUnicast() {
			options.Address = link.Addresses[0].Addr()
		}
		return options, true
	}
	return traffic.LoopbackOptions{}, false
}
