package diagnosis

import (
	"net/netip"
	"slices"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// clockSlack allows for a cause that is logged after its effects: firmware health is polled every
// few seconds, and two hosts' clocks differ.
const clockSlack = time.Minute

// scope places a finding, together with its Targets, First and Last. What is empty is not known.
type scope struct {
	host   *facts.Host
	server string
	device string
}

// reaches reports whether the cause is on the effect's path, on a host that it involves, and in time.
func reaches(cause, effect *Finding) bool {
	return onOnePath(cause, effect) && involvesHost(cause, effect) && !cameTooLate(cause, effect)
}

// onOnePath keeps one mount's trouble from explaining another's.
func onOnePath(a, b *Finding) bool {
	if a.host != b.host {
		return true
	}
	if len(a.Targets) > 0 && len(b.Targets) > 0 {
		return slices.ContainsFunc(a.Targets, func(name string) bool { return slices.Contains(b.Targets, name) })
	}
	first, firstErr := netip.ParseAddr(a.server)
	second, secondErr := netip.ParseAddr(b.server)
	return firstErr != nil || secondErr != nil || first == second
}

// involvesHost lets a server's fault explain its clients' symptoms, and keeps a client's fault to that client.
func involvesHost(cause, effect *Finding) bool {
	if !isOnlyClient(cause.host) {
		return cause.host == effect.host || mayServe(cause.host, effect)
	}
	if cause.host != effect.host && isOnlyClient(effect.host) {
		return false
	}
	isLocal := cause.condition.Side == "" && cause.Side == Client
	return !isLocal || effect.condition.Side != Server || effect.condition.Symptom
}

// isOnlyClient is false for text that names no host, since it may hold the lines of both ends.
func isOnlyClient(host *facts.Host) bool {
	if host.Name == "" || isServer(host) {
		return false
	}
	return host.Role == facts.RoleClient || len(host.Targets) > 0 || len(host.Mounts) > 0
}

func isServer(host *facts.Host) bool { return host.Server != nil || host.Role == facts.RoleServer }

// mayServe is false only where the finding is about an address that the host is known not to have.
func mayServe(host *facts.Host, f *Finding) bool {
	address, err := netip.ParseAddr(f.server)
	if err != nil || host.Run == nil {
		return true
	}
	for _, link := range host.Network.Interfaces {
		if slices.ContainsFunc(link.Addresses, func(p netip.Prefix) bool { return p.Addr() == address }) {
			return true
		}
	}
	return len(host.Network.Interfaces) == 0
}

func cameTooLate(cause, effect *Finding) bool {
	first := cause.First
	if cause.host != effect.host {
		first.Uptime = nil
	}
	late, known := first.Sub(effect.Last)
	return known && late > clockSlack
}

// sameFault reports whether two findings of one condition are two views of one fault.
func sameFault(a, b *Finding) bool {
	if a.host != b.host {
		return seenFromBothEnds(a, b) || seenFromBothEnds(b, a)
	}
	return onOnePath(a, b) && (a.device == b.device || a.device == "" || b.device == "")
}

func seenFromBothEnds(onServer, onClient *Finding) bool {
	side := onServer.condition.Side
	return (side == Server || side == Fabric) && isServer(onServer.host) && !isServer(onClient.host) &&
		mayServe(onServer.host, onClient)
}
