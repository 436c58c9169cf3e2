package route

import (
	"slices"
	"strconv"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// listing is the links that iblinkinfo, ibnetdiscover and ibdiagnet printed.
type listing struct {
	byPort map[portKey]*facts.FabricLink
	// byNode has, for each node, the most that its links run at and how many they are.
	byNode map[string]rates
}

type portKey struct {
	node string
	port int
}

// nodeKey prefers the LID, since switches often keep their maker's name.
func nodeKey(lid int, name string) string {
	if lid != 0 {
		return strconv.Itoa(lid)
	}
	return strconv.Quote(name)
}

func endsOf(l *facts.FabricLink) []portKey {
	return []portKey{{nodeKey(l.LID, l.Node), l.Port}, {nodeKey(l.PeerLID, l.Peer), l.PeerPort}}
}

func newListing(links []facts.FabricLink) *listing {
	all := &listing{byPort: map[portKey]*facts.FabricLink{}, byNode: map[string]rates{}}
	for i := range links {
		l := &links[i]
		if l.GUID != "" {
			all.byPort[portKey{l.GUID, l.Port}] = l
		}
		if l.PeerGUID != "" {
			all.byPort[portKey{l.PeerGUID, l.PeerPort}] = l
		}
		for _, key := range endsOf(l) {
			all.byPort[key] = l
			if l.State == facts.PortActive {
				node := all.byNode[key.node]
				node.addNeighbour(activeRate(l))
				all.byNode[key.node] = node
			}
		}
	}
	return all
}

func activeRate(l *facts.FabricLink) facts.LinkRate {
	return facts.LinkRate{Width: l.Width, Speed: topology.SpeedName(l.LaneRate)}
}

// find returns the link that has one of the ends, or nil.
func (all *listing) find(ends ...end) *facts.FabricLink {
	for _, e := range ends {
		found := all.byPort[portKey{e.hop.GUID, e.port.Number}]
		if found == nil && e.hop.LID != 0 {
			found = all.byPort[portKey{nodeKey(e.hop.LID, ""), e.port.Number}]
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// complete returns a traced way with the states and rates that the listing has for it.
func (all *listing) complete(way facts.Way) facts.Way {
	way.Hops = slices.Clone(way.Hops)
	for i := 1; i < len(way.Hops); i++ {
		from, to := &way.Hops[i-1], &way.Hops[i]
		if from.Out == nil || to.In == nil {
			continue
		}
		if l := all.find(end{from, from.Out}, end{to, to.In}); l != nil {
			from.Out, to.In = new(*from.Out), new(*to.In)
			for _, port := range []*facts.HopPort{from.Out, to.In} {
				port.State, port.Active, port.Source = l.State, activeRate(l), l.Source
			}
		}
	}
	return way
}

var couldBe = lazy.Regexp(`(\d+)X|([\d.]+) Gbps`)

func (all *listing) ratesOf(l *facts.FabricLink) rates {
	ends := endsOf(l)
	near, far := all.byNode[ends[0].node], all.byNode[ends[1].node]
	r := rates{active: activeRate(l), nearby: most(near.nearby, far.nearby)}
	if !l.Filtered {
		r.neighbours = near.neighbours + far.neighbours - len(ends)
	}
	if l.LimitsUnknown {
		// A node can do what it does on another link. An adapter has no other.
		if near.neighbours > 1 && far.neighbours > 1 {
			r.supported.Speed = least(near.nearby, far.nearby).Speed
		}
		return r
	}
	r.supported.Speed = r.active.Speed
	for _, match := range couldBe().FindAllStringSubmatch(l.CouldBe, -1) {
		width, _ := strconv.Atoi(match[1])
		rate, _ := strconv.ParseFloat(match[2], 64)
		r.supported = most(r.supported, facts.LinkRate{Width: width, Speed: topology.SpeedName(rate)})
	}
	return r
}
