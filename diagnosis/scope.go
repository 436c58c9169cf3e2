package diagnosis

import (
	"net/netip"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// scope places a finding, together with its Targets, First and Last. What is empty is not known.
type scope struct {
	host *facts.Host
	role facts.Role
	// server is as the evidence calls it, and serverHost the name of that host if it is in the evidence too.
	server, serverHost string
	device             string
	// rails are the pairs of a mount's addresses that the finding is confined to.
	rails []string
}

// reaches reports whether the cause is on the effect's path, on a host that it involves, and in time.
func reaches(cause, effect *Finding) bool {
	return involvesHost(cause, effect) && inTime(cause, effect) && onOnePath(cause, effect)
}

// onOnePath keeps one mount's trouble from explaining another's.
func onOnePath(a, b *Finding) bool {
	if a.host != b.host {
		return true
	}
	if !shareRail(a, b) {
		return false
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
	isOwnMatter := effect.Layer == Adapter || effect.Layer == Modules || effect.Layer == Verbs
	if isOwnMatter && cause.Host != effect.Host && cause.Host != "" && effect.Host != "" {
		return false
	}
	if cause.role != facts.RoleClient {
		return cause.host == effect.host || mayServe(cause.host, effect)
	}
	if cause.host != effect.host && effect.role == facts.RoleClient {
		return false
	}
	isLocal := cause.condition.Side == "" && cause.Side == Client
	return !isLocal || effect.condition.Side != Server || effect.condition.Symptom
}

// mayServe is false only where the finding is about another run of the host, about another host, or about an
// address that the host is known not to have.
func mayServe(host *facts.Host, f *Finding) bool {
	if host.Run != nil && f.host.Run != nil && host.Name != "" && host.Name == f.Host {
		return false
	}
	if f.serverHost != "" && f.serverHost != f.Host && host.Name != "" {
		return f.serverHost == host.Name
	}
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

// sameFault reports whether two findings of one condition are two views of one fault.
func sameFault(a, b *Finding) bool {
	if !atOneTime(a, b) || a.ifHarmful || b.ifHarmful || a.past != b.past {
		return false
	}
	if a.host != b.host {
		return seenFromBothEnds(a, b) || seenFromBothEnds(b, a)
	}
	return onOnePath(a, b) && (a.device == b.device || a.device == "" || b.device == "")
}

func seenFromBothEnds(onServer, onClient *Finding) bool {
	side := onServer.condition.Side
	return (side == Server || side == Fabric) && onServer.role == facts.RoleServer &&
		onClient.role != facts.RoleServer && mayServe(onServer.host, onClient)
}
