package live

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/cmid"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/mounts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/probe"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/observe"
)

// tracePaths gives each target its rails, and each rail its path.
func tracePaths(ctx context.Context, root string, host *facts.Host) {
	type ends struct{ server, source netip.Addr }
	routes := map[ends]*facts.Path{}
	trace := func(rail facts.Rail, source netip.Addr) *facts.Path {
		key := ends{rail.Address, source}
		if _, done := routes[key]; !done {
			routes[key] = observe.Trace(ctx, root, host, rail.Address, source)
		}
		if rail.Local.IsValid() {
			return topology.PathFrom(host, routes[key], rail.Address, rail.Local)
		}
		return routes[key]
	}
	kernelIDs := sync.OnceValue(func() (ids []cmid.ID) {
		if root == "/" {
			ids, _ = cmid.OfKernel() // Without them the addresses are paired by subnet.
		}
		return ids
	})

	for i := range host.Targets {
		target := &host.Targets[i]
		m, rails := target.Mount, []facts.Rail{{Address: target.Address}}
		if m != nil && m.OverRDMA() && m.Address.IsValid() && !m.FromOtherNetwork() {
			rails = mounts.Rails(host, m, kernelIDs)
		}
		for j := range rails {
			var source netip.Addr
			if m != nil && m.Address == rails[j].Address {
				source = m.ClientAddress
			}
			rails[j].Path = trace(rails[j], source)
		}
		target.Local, target.Path, target.Rails = rails[0].Local, rails[0].Path, nil
		if len(rails) > 1 {
			target.Rails = rails[1:]
		}
	}
}

var railsJob = worker.Define("rails", func(ctx context.Context, target facts.Target, publish func([]facts.Rail)) error {
	probe.Rails(ctx, &target, publish)
	return nil
})

// probeRails follows the probe of a target's own address with its others. It takes over what the earlier targets
// of the same server have found on them.
func (t *tester) probeRails(ctx context.Context, target *facts.Target, earlier []*facts.Target) {
	if len(target.Rails) == 0 || target.Probe == nil || len(target.Probe.Connects) == 0 {
		return
	}
	for _, other := range earlier {
		shareRails(other, target)
	}
	unprobed := func(r facts.Rail) bool { return r.Probe == nil }
	if !slices.ContainsFunc(target.Rails, unprobed) {
		return
	}

	t.step(fmt.Sprintf("Calling the server on the other %d paths of %s", len(target.Rails), target.Name))
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	outcome := railsJob.Run(ctx, *target, worker.Options[[]facts.Rail]{Grace: t.budget.grace})
	if outcome.State != nil {
		target.Rails = *outcome.State
	}
	for i := range target.Rails {
		if unprobed(target.Rails[i]) {
			target.Rails[i].Probe = &facts.Probe{}
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	noteFailure(t.host, "traffic", "the probe of the other paths of "+target.Name, outcome)
}

func shareRails(from, to *facts.Target) {
	for _, done := range from.AllRails() {
		i := slices.IndexFunc(to.Rails, func(r facts.Rail) bool {
			return r.Local == done.Local && r.Address == done.Address
		})
		if i >= 0 && from.Port == to.Port && done.Probe != nil && done.Probe.Finished {
			to.Rails[i].Probe = probeToShare(&facts.Target{Export: from.Export, Probe: done.Probe}, to)
		}
	}
}

// onEachRail returns a target for each rail of each of these, which shares that rail's path.
func onEachRail(targets []facts.Target) (views []*facts.Target) {
	for i := range targets {
		views = append(views, &targets[i])
		for rail := range targets[i].Rails {
			views = append(views, targets[i].OnRail(rail+1))
		}
	}
	return views
}

// byServer groups the targets that share an address, in the order of their first ones.
func byServer(targets []facts.Target) (servers [][]*facts.Target) {
	groupOf := map[netip.Addr]int{}
	for i := range targets {
		addresses, group := targets[i].Addresses(), len(servers)
		for _, address := range addresses {
			if known, found := groupOf[address]; found {
				group = min(group, known)
			}
		}
		if group == len(servers) {
			servers = append(servers, nil)
		}
		servers[group] = append(servers[group], &targets[i])
		for _, address := range addresses {
			groupOf[address] = group
		}
	}
	return servers
}
