package mounts

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// checkConnections names the part of a mount's connections that is dead or stuck while the rest works.
func checkConnections(p *diagnosis.Pass, m *facts.Mount) *diagnosis.Sighting {
	if p.Target == nil {
		return stuckConnections(m, false)
	}
	if dead := p.Target.DeadRails(); len(dead) > 0 {
		return deadRails(p.Target, dead)
	}
	vouchForRails(p, m)
	v := p.Target.Verification
	// A write may wait for a frozen volume, on a sound connection. All had answered before it was made.
	hung := v != nil && v.Hang != nil && !v.Hang.Call.Modifies() && v.Hang.RDMA.Outcome != facts.ReadFailed
	f := stuckConnections(m, hung)
	if f != nil && v != nil {
		f.Names = diagnosis.Names{"tested": true}
	}
	return f
}

func vouchForRails(p *diagnosis.Pass, m *facts.Mount) {
	ports := m.Options["remoteports"]
	hidden := slices.ContainsFunc(m.Transports, func(t facts.Transport) bool { return t.State == nil })
	if hidden && len(m.Transports) > 1 && nfstext.AddressList(ports) == nil &&
		(ports != "" || has(m.Options, "max_connect")) {
		p.Skip("the mount's other addresses do not show here, so only %s was followed", serverOf(m))
	}
	if len(p.Target.Rails) == 0 || !p.Target.AllRails()[0].Answers() {
		return
	}
	var untried []string
	answering := 1
	for _, rail := range p.Target.Rails {
		if rail.Answers() {
			answering++
		} else if rail.Probe != nil && !rail.Fails() {
			untried = append(untried, rail.String())
		}
	}
	if untried != nil {
		p.Skip("no time was left for %s (raise --timeout)", diagnosis.ShortList(untried))
	}
	if answering > 1 {
		p.Vouch("%d of %d paths answer", answering, len(p.Target.Rails)+1)
	}
}

func deadRails(t *facts.Target, dead []facts.Rail) *diagnosis.Sighting {
	f := &diagnosis.Sighting{Condition: condition.RailDead, Names: diagnosis.Names{}}
	var names, switches []string
	for _, rail := range dead {
		names = append(names, rail.String())
		for _, c := range t.ConnectionsOn(rail) {
			f.Evidence = append(f.Evidence, c.State.Source)
			if c.State != t.Mount.Transports[0].State { // The kernel keeps a mount's first connection online.
				switches = append(switches, c.State.Source.Name)
			}
		}
	}
	f.Evidence = f.Evidence[:min(len(f.Evidence), mostFindings)]
	f.Names["state_files"] = switches
	f.Title = fmt.Sprintf("%s has lost %d of its %d paths, to %s: calls that go there hang, and the rest work",
		name(t.Mount), len(dead), len(t.Rails)+1, diagnosis.ShortList(names))
	return f
}

// stuckConnections wants replies on another connection, without which the whole server may be gone.
// hung says that a call of our own, which changed nothing, is among those that wait.
func stuckConnections(m *facts.Mount, hung bool) *diagnosis.Sighting {
	watched := time.Duration(m.ChangeSeconds) * time.Second
	if m.Stall != nil {
		watched = m.Stall.Watched
	}
	replies, _ := sumUp(m, func(t *facts.Transport) uint64 { return t.CounterChanges["recvs"] })
	f := &diagnosis.Sighting{Severity: diagnosis.Warning, Confidence: diagnosis.Possible}
	var names []string
	for i, t := range m.Transports {
		lost := unanswered(t) && cannotConnect(t)
		switch {
		case replies == 0, neverUsed(t), t.CounterChanges["recvs"] > 0:
			continue
		case lost && watched > 0, hung && (hasWork(t.State) || t.CounterChanges["sends"] > 0):
			f.Severity, f.Confidence = diagnosis.Fault, diagnosis.Likely
		case watched < leastStall, !unanswered(t) && !passedOver(m, t, replies):
			continue
		}
		names = append(names, nameConnection(i, t))
		if t.State != nil && len(names) <= mostFindings {
			f.Evidence = append(f.Evidence, t.State.Source)
		}
		if len(names) <= mostFindings {
			f.Evidence = append(f.Evidence, t.Source)
		}
	}
	if names == nil {
		return nil
	}
	f.Title = fmt.Sprintf("Of the %d connections of %s, calls wait on number %s, while others are answered",
		len(m.Transports), name(m), diagnosis.ShortList(names))
	if watched > 0 {
		f.Detail = fmt.Sprintf("No reply came there in %s.", units.Duration(watched.Round(time.Second)))
	}
	return f
}

// passedOver serves where the kernel shows no queues. Calls go to the connections in turn, except to one that
// still holds some.
func passedOver(m *facts.Mount, t facts.Transport, replies uint64) bool {
	const rounds = 10
	return t.State == nil && t.Counters["sends"] > t.Counters["recvs"] && replies >= rounds*uint64(len(m.Transports))
}

func nameConnection(index int, t facts.Transport) string {
	if peer := peerOf(t, ""); peer != "" {
		return fmt.Sprintf("%d (to %s)", index+1, peer)
	}
	return strconv.Itoa(index + 1)
}

// peerOf returns the address that a connection goes to, or else the fallback.
func peerOf(t facts.Transport, fallback string) string {
	if t.State == nil || !t.State.Peer.IsValid() {
		return fallback
	}
	return t.State.Peer.String()
}

// MayHoldCalls reports whether one of a mount's several connections had calls at both readings, and no reply.
// A later reading tells whether it is stuck.
func MayHoldCalls(m *facts.Mount) bool {
	return len(m.Transports) > 1 && slices.ContainsFunc(m.Transports, unanswered)
}
