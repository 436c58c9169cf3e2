package locking

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Checks returns the checks of locks, leases and callbacks.
func Checks() []diagnosis.Check {
	return []diagnosis.Check{
		{For: condition.LockService, Run: checkServices},
		// Any answered call renews the lease.
		{For: condition.StateLost, Weight: diagnosis.Weight{RuledOutBy: diagnosis.Reading}, Run: onSessions(checkLease)},
		{For: condition.CallbackDown, Run: onSessions(checkRebinding)},
		{For: condition.StateRevoked, Run: onSessions(checkStateTests)},
	}
}

const errnoRefused = 111

func checkServices(p *diagnosis.Pass) {
	t := p.Target
	if t == nil || t.Locking == nil {
		return
	}
	// A server that is away has its own finding.
	if !p.Proven(diagnosis.Connecting) && (t.Verification == nil || !t.Verification.Passed()) {
		return
	}
	l, server := t.Locking, t.Address.String()
	s := diagnosis.Sighting{Evidence: slices.Concat(
		describe("lockd of "+server, l.Lockd), describe("statd of "+server, l.Statd),
		describe("this host's statd", l.LocalStatd),
	)}
	switch {
	case l.Lockd == nil:
		p.Skip("lockd was not tested, as the time ran out")
		return
	case l.Works():
		p.Clear("lockd answers on %s", portOf(l.Lockd))
		return
	case rpcbindFailed(l.Lockd):
		s.Title = fmt.Sprintf("Locks on %s cannot find lockd: rpcbind of %s does not answer on %s port 111",
			t.Name, server, strings.ToUpper(l.Lockd.Protocol))
	case l.Lockd.Unregistered:
		s.Title = fmt.Sprintf("Locks on %s fail: %s has no lockd registered with its rpcbind", t.Name, server)
	case l.Lockd.Failed():
		s.Title = fmt.Sprintf("Locks on %s hang: lockd of %s does not answer on %s", t.Name, server, portOf(l.Lockd))
	case l.LocalStatd.Failed():
		s.Condition, s.Side = condition.StatdDown, diagnosis.Client
		s.Title = fmt.Sprintf("Locks on %s fail: this host's rpc.statd does not answer", t.Name)
	case l.Statd.Unregistered:
		s.Condition = condition.StatdDown
		s.Title = fmt.Sprintf("Locks on %s fail: rpc.statd does not run on %s", t.Name, server)
	case rpcbindFailed(l.Statd):
		p.Skip("statd was not tested, as rpcbind gave no port for it")
		return
	case l.Statd.Failure.Errno == errnoRefused:
		s.Condition, s.Confidence = condition.StatdDown, diagnosis.Possible
		s.Title = fmt.Sprintf("rpc.statd of %s has died, or a firewall rejects its %s", server, portOf(l.Statd))
	default:
		s.Condition = condition.StatdFiltered
		s.Title = fmt.Sprintf("statd of %s does not answer on %s, though lockd does", server, portOf(l.Statd))
	}
	p.Report(s)
}

func portOf(c *facts.ServiceCall) string {
	return fmt.Sprintf("%s port %d", strings.ToUpper(c.Protocol), c.Port)
}

func describe(service string, c *facts.ServiceCall) []facts.Source {
	var result string
	switch {
	case c == nil:
		return nil
	case c.Unregistered:
		result = "not registered with rpcbind"
	case c.Failure == nil:
		result = "answers on " + portOf(c)
	case c.Port == 0:
		result = "asking rpcbind: " + c.Failure.Message
	default:
		result = portOf(c) + ": " + c.Failure.Message
	}
	return []facts.Source{{Name: "lock services", Text: service + ": " + result}}
}

// onSessions runs a check on the NFSv4.1 and 4.2 mounts in question. An idle NFSv4.0 client may let its lease lapse.
func onSessions(check func(*diagnosis.Pass, *facts.Mount)) func(*diagnosis.Pass) {
	return func(p *diagnosis.Pass) {
		var mounts []*facts.Mount
		if p.Target != nil && p.Target.Mount != nil {
			mounts = append(mounts, p.Target.Mount)
		} else if len(p.Host.Targets) == 0 && p.Host.Run == nil {
			for i := range p.Host.Mounts {
				mounts = append(mounts, &p.Host.Mounts[i])
			}
		}
		for _, m := range mounts {
			if m.Version == "4.1" || m.Version == "4.2" {
				check(p, m)
			}
		}
	}
}

func mountstats(format string, args ...any) []facts.Source {
	return []facts.Source{{Name: "/proc/self/mountstats", Text: fmt.Sprintf(format, args...)}}
}

func checkLease(p *diagnosis.Pass, m *facts.Mount) {
	if m.LeaseExpired == 0 {
		return
	}
	p.Report(diagnosis.Sighting{
		Title:    fmt.Sprintf("The NFSv4 lease of %s ran out %d s ago", m.MountPoint, m.LeaseExpired),
		Evidence: mountstats("%s: lease_expired=%d", m.MountPoint, m.LeaseExpired),
	})
}

// checkRebinding allows for the few bindings that each new connection brings.
func checkRebinding(p *diagnosis.Pass, m *facts.Mount) {
	const perConnection = 10
	connections := uint64(len(m.Transports))
	for _, transport := range m.Transports {
		connections += transport.CounterChanges["connect_count"]
	}
	bindings := m.CounterChanges["BIND_CONN_TO_SESSION.ops"]
	if bindings < perConnection*max(connections, 1) {
		return
	}
	p.Report(diagnosis.Sighting{
		Title: fmt.Sprintf("The callback path of %s stays down: the client bound its connection %d times meanwhile",
			m.MountPoint, bindings),
		Evidence: mountstats("%s: BIND_CONN_TO_SESSION rose by %d", m.MountPoint, bindings),
	})
}

func checkStateTests(p *diagnosis.Pass, m *facts.Mount) {
	const many = 100
	tests := m.CounterChanges["TEST_STATEID.ops"]
	if tests < many {
		return
	}
	p.Report(diagnosis.Sighting{
		Title: fmt.Sprintf("The client of %s keeps looking for revoked state: it made %d tests meanwhile",
			m.MountPoint, tests),
		Confidence: diagnosis.Possible,
		Evidence:   mountstats("%s: TEST_STATEID rose by %d", m.MountPoint, tests),
	})
}
