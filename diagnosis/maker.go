package diagnosis

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// makers is what the evidence shows of the hosts that run an NFS server themselves.
type makers struct {
	of     map[*facts.Host]facts.Maker
	byName map[string]facts.Maker
	// common is the maker of them all, if they have one.
	common facts.Maker
}

type makersKey struct{}

func (p *Pass) makers() *makers {
	return Remember(p, makersKey{}, func() *makers {
		m := &makers{of: map[*facts.Host]facts.Maker{}, byName: map[string]facts.Maker{}}
		var all []facts.Maker
		for _, host := range append([]*facts.Host{p.Host}, p.Peers...) {
			if maker := ownMaker(host); maker != "" {
				m.of[host], m.byName[host.Name] = maker, maker
				all = append(all, maker)
			}
		}
		m.common = commonMaker(all)
		return m
	})
}

// ownMaker says which NFS server the host itself runs.
func ownMaker(host *facts.Host) facts.Maker {
	s := host.Server
	switch {
	case s != nil && s.Threads != nil && *s.Threads > 0:
		return facts.LinuxNFSD
	case logMentions(host, "ganesha"):
		return facts.Ganesha
	case s != nil, logMentions(host, "rpc.mountd", "rpc.nfsd", "nfsd:", "NFSD:", "svcrdma"):
		return facts.LinuxNFSD
	}
	return ""
}

func logMentions(host *facts.Host, words ...string) bool {
	return slices.ContainsFunc(host.Log.Events, func(e facts.Event) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			return strings.Contains(e.Signature, word) ||
				len(e.Samples) > 0 && strings.Contains(e.Samples[0].Text, word)
		})
	})
}

// ServerMaker says whose NFS server the target's is, and is empty if nothing tells.
func (p *Pass) ServerMaker() facts.Maker { return p.serverMaker("") }

// serverMaker says whose server a finding is about: the target's, the one that its evidence names, or else the
// only kind that there is.
func (p *Pass) serverMaker(server string) facts.Maker {
	t, known := p.Target, p.makers()
	if t != nil {
		server = serverOf(t)
	}
	if own := known.of[p.Host]; own != "" && t == nil && server == "" {
		return own
	}
	if seen := makerSeenBy(p.Host, t, server); seen != "" {
		return seen
	}
	if name := p.tally.roles.hostCalled(server); server != "" && name != "" {
		return known.byName[name]
	}
	// Text that names no host may hold the lines of both ends.
	if t == nil && (server == "" || p.Host.Name == "") {
		return known.common
	}
	return ""
}

// makerSeenBy returns what a client's probes and mounts show of a server, or of all its servers if none is named.
func makerSeenBy(host *facts.Host, t *facts.Target, server string) facts.Maker {
	if t != nil && makerOfTarget(t) != "" {
		return makerOfTarget(t)
	}
	address, _ := netip.ParseAddr(strings.Trim(server, "[]"))
	var seen []facts.Maker
	add := func(name string, at netip.Addr, maker facts.Maker) {
		if server == "" || maker != "" && (name == server || at.IsValid() && at == address) {
			seen = append(seen, maker)
		}
	}
	for i := range host.Targets {
		add(host.Targets[i].Server, host.Targets[i].Address, makerOfTarget(&host.Targets[i]))
	}
	if server != "" || len(host.Targets) == 0 {
		for i := range host.Mounts {
			add(host.Mounts[i].Server, host.Mounts[i].Address, host.Mounts[i].Maker)
		}
	}
	return commonMaker(seen)
}

func makerOfTarget(t *facts.Target) facts.Maker {
	var probed, mounted facts.Maker
	if t.Probe != nil {
		probed = t.Probe.Maker
	}
	if t.Mount != nil {
		mounted = t.Mount.Maker
	}
	return cmp.Or(probed, mounted)
}

func commonMaker(all []facts.Maker) facts.Maker {
	if all = slices.Compact(all); len(all) == 1 {
		return all[0]
	}
	return ""
}
