package adapters

import (
	"cmp"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// tracer reads ibtracert.
type tracer struct {
	host *facts.Host
	way  facts.Way
}

func routeFormat() parse.Format {
	const (
		guid = `\{(0x[0-9a-f]{16})\}`
		name = `(?: lid (\d+)-\d+ "([^"]*)")?`
		end  = `(?:(\w+) )?` + guid + `(?: portnum \d+|\[\d+\])` + name
	)
	ends := func(how facts.WayEnd) func(*tracer, rules.Match) {
		return func(t *tracer, m rules.Match) {
			if port := m.Int(1); port != 0 && len(t.way.Hops) > 0 {
				t.last().Out = &facts.HopPort{Number: port, State: facts.PortDown}
				if m.Int(2) > 1 {
					t.last().Out.State = facts.PortInit
				}
			}
			t.way.End, t.way.Source = how, m.Source()
			t.finish()
		}
	}
	return rules.Grammar[*tracer]{
		Name:     "ibtracert",
		Commands: []string{"ibtracert"},
		Start:    func(h *facts.Host, _ *parse.Command) *tracer { return &tracer{host: h} },
		End:      (*tracer).finish,
		Rules: []rules.Rule[*tracer]{
			{Pattern: `\bFrom ` + end, Keys: []string{"From ca {", "From switch {", "From {0x"}, Do: (*tracer).from},
			{Pattern: `\[(\d+)\] -> (?:(\w+) port )?` + guid + `\[(\d+)\]` + name, Keys: []string{"] -> "},
				Inside: true, Do: (*tracer).hop},
			{Pattern: `\bTo ` + end, Keys: []string{"{0x"}, Inside: true, Do: (*tracer).to},
			{Pattern: `Bad out port state found: node "[^"]*" outport (\d+) state (\d)`, Inside: true,
				Do: ends(facts.WayLinkDown)},
			{Pattern: `Bad forwarding table entry found`, Inside: true, Do: ends(facts.WayNoRoute)},
			{Pattern: `no route found after \d+ hops|Direct path too long`,
				Keys: []string{"no route found", "too long"}, Inside: true,
				Do: ends(facts.WayLoop)},
			{Pattern: `can't reach port at`, Inside: true, Do: ends(facts.WaySilent)},
		},
	}.Format()
}

func hopKind(word string) facts.HopKind {
	switch word {
	case "ca":
		return facts.HopHost
	case "router":
		return facts.HopRouter
	}
	return facts.HopSwitch
}

func (t *tracer) last() *facts.Hop { return &t.way.Hops[len(t.way.Hops)-1] }

func (t *tracer) from(m rules.Match) {
	t.finish()
	t.way.Hops = []facts.Hop{{
		Kind: hopKind(cmp.Or(m.Group(1),
			"ca")), GUID: m.Group(2), LID: m.Int(3), Name: strings.TrimSpace(m.Group(4)), Source: m.Source(),
	}}
}

func (t *tracer) hop(m rules.Match) {
	const longest = 64 // as in ibtracert
	if len(t.way.Hops) == 0 || len(t.way.Hops) > longest {
		return
	}
	t.last().Out = &facts.HopPort{Number: m.Int(1)}
	t.way.Hops = append(t.way.Hops, facts.Hop{
		Kind: hopKind(m.Group(2)), GUID: m.Group(3), In: &facts.HopPort{Number: m.Int(4)}, LID: m.Int(5),
		Name: strings.TrimSpace(m.Group(6)), Source: m.Source(),
	})
}

// to gives the last hop its node's GUID in place of its port's, as the first has.
func (t *tracer) to(m rules.Match) {
	if len(t.way.Hops) > 0 {
		t.last().Kind, t.last().GUID = hopKind(cmp.Or(m.Group(1), "ca")), m.Group(2)
		t.way.End, t.way.Source = facts.WayArrived, m.Source()
		t.finish()
	}
}

// finish keeps a trace as the way back of an earlier one between the same ends, or else as a walk of its own.
func (t *tracer) finish() {
	way := t.way
	t.way = facts.Way{}
	if len(way.Hops) == 0 {
		return
	}
	first, last := way.Hops[0], way.Hops[len(way.Hops)-1]
	for i := range t.host.Walks {
		walk := &t.host.Walks[i]
		out := walk.Out.Hops
		if walk.Back.Hops == nil && out[0].GUID == last.GUID && out[len(out)-1].GUID == first.GUID {
			walk.Back = way
			return
		}
	}
	walk := facts.Walk{Fabric: topology.InfiniBand, Out: way, Finished: true}
	if way.End == facts.WayArrived {
		walk.LID = last.LID
	}
	rules.Append(&t.host.Walks, parse.MaxWalks, walk)
}
