package verify

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/firewall"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// The kernel repeats a lost transfer for ever, and can wedge the server in doing so. This file decides
// what the mount may be asked to carry.

// maxTransfer is the largest call that is made, and the largest rsize of Linux.
const maxTransfer = 1 << 20

// probe returns the probe of the mount's own transport, or nil.
func (e *engine) probe() *facts.Probe {
	if mount := e.target.Mount; mount == nil || !mount.OverRDMA() {
		return nil
	}
	return e.target.Probe
}

// danger says why the mount must carry nothing at all. Where a size is lost, so may be a directory
// listing or a long reply.
func (e *engine) danger() string {
	if runtime.GOOS != "linux" {
		return "files can be verified only on Linux"
	}
	probe := e.probe()
	if probe == nil {
		return ""
	}
	if danger := firewall.Danger(e.target.Path.FirewallFor(e.target.Port, false)); danger != nil {
		return danger.Error()
	}
	if dead := e.target.DeadRails(); len(dead) > 0 {
		return fmt.Sprintf("the path to %v is dead, and a call that took it would hang", dead[0])
	}
	danger := dangerOnPath(probe)
	for _, rail := range e.target.Rails {
		switch {
		case rail.Assumed || rail.Probe == nil:
		case probe.Connected() && len(rail.Probe.Connects) == 0 && rail.Probe.NotRun == "":
			danger = cmp.Or(danger, fmt.Sprintf("the path to %v was not tested, so the mount might hang", rail))
		default:
			danger = cmp.Or(danger, dangerOnPath(rail.Probe))
		}
	}
	return danger
}

func dangerOnPath(probe *facts.Probe) string {
	for _, climb := range []facts.Climb{probe.ToServer, probe.FromServer} {
		if last := len(climb.Steps) - 1; last >= 0 && !climb.Steps[last].Arrived() {
			return fmt.Sprintf("a message of %s was lost over RDMA, and one like it would hang this mount",
				units.Bytes(climb.Steps[last].Size))
		}
	}
	if probe.Connected() && !probe.Finished {
		return "the test of the RDMA path did not finish, so the mount might hang"
	}
	return ""
}

// proveReads lets the built-in client carry each size before the mount does.
func (e *engine) proveReads() error {
	probe := e.probe()
	if probe != nil && probe.Connected() && e.ProveReads != nil && e.exported != nil {
		if err := e.mayCall(); err != nil {
			return err
		}
		e.begin("trying each size before the mount does", 0)
		ctx, cancel := context.WithDeadline(e.ctx, e.clock.lastStart)
		defer cancel()
		target := e.target
		e.target.Probe = e.ProveReads(ctx, &target, *e.exported, func(probe *facts.Probe) {
			e.target.Probe = probe
			e.announce()
		})
		if danger := e.danger(); danger != "" {
			return e.decline(danger)
		}
		if ctx.Err() != nil && !e.clock.interrupted() {
			return e.stop(facts.StopOutOfTime)
		}
	}
	e.result.Unproven = e.unproven()
	return nil
}

func (e *engine) unproven() string {
	mount, probe := e.target.Mount, e.probe()
	switch {
	case mount == nil || !mount.OverRDMA():
		return ""
	case probe == nil:
		return "the built-in client did not run"
	case !probe.Connected():
		return cmp.Or(probe.NotRun, "the built-in client got no answer over RDMA")
	case int64(probe.ProvenFromServer) < min(int64(mount.RSize), e.result.Size) && !e.readLimit().capped:
		return cmp.Or(probe.FromServer.Stopped, "the server gave the built-in client no reply that large")
	}
	return ""
}

// limit bounds the transfers of one direction.
type limit struct {
	// single is the most that one RPC carries.
	single int
	// capped says that a call must not be larger either.
	capped bool
}

// largest is the size of the largest call.
func (l limit) largest() int {
	if l.capped {
		return l.single
	}
	return maxTransfer
}

func (e *engine) readLimit() limit {
	return e.limit(func(m *facts.Mount) int { return m.RSize }, func(p *facts.Probe) (facts.Climb, int) {
		return p.FromServer, p.ProvenFromServer
	})
}

func (e *engine) writeLimit() limit {
	return e.limit(func(m *facts.Mount) int { return m.WSize }, func(p *facts.Probe) (facts.Climb, int) {
		return p.ToServer, p.ProvenToServer
	})
}

// limit stays within what was proven if the path held the built-in client back. If something else did, such
// as the memlock limit or a server that refuses its calls, the mount climbs on by itself.
func (e *engine) limit(ofMount func(*facts.Mount) int, ofProbe func(*facts.Probe) (facts.Climb, int)) limit {
	l := limit{single: maxTransfer}
	if mount := e.target.Mount; mount != nil && ofMount(mount) > 0 {
		l.single = min(ofMount(mount), maxTransfer)
	}
	if probe := e.probe(); probe != nil {
		if climb, proven := ofProbe(probe); proven > 0 && proven < l.single && climb.Stopped != "" && strained(climb) {
			l = limit{single: proven, capped: true}
			e.result.SizeLimit = min(cmp.Or(e.result.SizeLimit, proven), proven)
		}
	}
	return l
}

func strained(climb facts.Climb) bool {
	const retransmitted = 400 * time.Millisecond
	return slices.ContainsFunc(climb.Steps, func(step facts.Attempt) bool {
		return !step.Arrived() || step.Took > retransmitted
	})
}
