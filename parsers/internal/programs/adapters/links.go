package adapters

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/topology"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// fabric reads iblinkinfo, ibnetdiscover, and what ibdiagnet says of links.
type fabric struct {
	host *facts.Host
	// node, guid and lid are what the last heading said.
	node, guid string
	lid        int
	piped      bool
	// indexOf finds a link of the host by either end, since each is listed from both.
	indexOf map[linkEnd]int
}

type linkEnd struct {
	node      string
	lid, port int
}

func linksFormat() parse.Format {
	const (
		link = `(?:\b(?P<lid>\d+) )?(?P<port>\d+)\[ ?\d* ?\] ==\( ?(?:(?P<width>\d+)X (?P<rate>[\d.]+) Gbps (?:\(FDR10\) )?|[^()/]*? )?` +
			`(?P<state>Active|Down|Init\w*|Armed)/ ?\w+\)[^=]{0,40}==>`
		peer = `(?: (?:(?P<peer_guid>0x[0-9a-f]{16}) )?(?:(?P<peer_lid>\d+) (?P<peer_port>\d+))?[^"]{0,50}"(?P<peer>[^"]*)" ` +
			`\( ?(?:Could be (?P<could>[^)]*?))? ?\))?`
		// A port's number may be followed by that on a chassis, and by its GUID.
		afterPort  = `(?:\[ext \d+\])?(?:\([0-9a-f]+\))?`
		discovered = `\[(?P<port>\d+)\]` + afterPort +
			` ?"[SHR]-(?P<peer_guid>[0-9a-f]{16})"\[(?P<peer_port>\d+)\]` + afterPort +
			` # (?:lid (?P<lid>\d+) lmc \d+ )?"(?P<peer>[^"]*)" lid (?P<peer_lid>\d+) (?P<width>\d+)x(?P<speed>[A-Z]+)`
		row = `\b(?:SW|CA|RT) (?P<lid>\d+) (?P<port>\d+) (?P<guid>0x[0-9a-f]{16}) (?P<width>\d+)x (?P<speed>[A-Z]+)\d* - (?:SW|CA|RT) ` +
			`(?P<peer_lid>\d+) (?P<peer_port>\d+) (?P<peer_guid>0x[0-9a-f]{16}) \( '(?P<node>.*?)' - '(?P<peer>.*?)' \)`
	)
	heading := func(f *fabric, m rules.Match) {
		f.guid, f.node, f.lid = listedGUID(m.Group(1)), strings.TrimSpace(m.Group(2)), m.Int(3)
	}
	return rules.Grammar[*fabric]{
		Name:     "iblinkinfo",
		Commands: []string{"iblinkinfo", "ibnetdiscover"},
		Start:    newFabric,
		Rules: []rules.Rule[*fabric]{
			{Pattern: `^(?:Switch:? (0x[0-9a-f]+)|CA:) (.{1,64}?):(?: |$)`, Keys: []string{"Switch", "CA: "},
				Wakes: []string{"Switch: 0x", "Switch 0x"}, Do: heading},
			{Pattern: `^(0x[0-9a-f]{16}) "([^"]*)"`, Keys: []string{"] ==("}, Do: heading},
			{Pattern: link + peer, Keys: []string{"] ==("}, Do: (*fabric).link},

			{Pattern: `\b(?:Switch|Ca|Rt) \d+ "[SHR]-([0-9a-f]{16})" # "([^"]*)"(?: \w+ port 0 lid (\d+))?`,
				Keys:  []string{`" # "`},
				Wakes: []string{"switchguid=0x", "caguid=0x", " port 0 lid "}, Do: heading},
			{Pattern: discovered, Keys: []string{`" lid `}, Do: (*fabric).link},
			{Pattern: row, Keys: []string{"DR - SW ", "DR - CA ", "DR10 - SW ", "DR10 - CA "}, Do: (*fabric).link},

			{Pattern: `Link: (\S+)/P(\d+) ?<--> ?(\S+) - Unexpected actual link (speed|width) (\S+)`,
				Keys: []string{"Unexpected actual link"},
				Do: func(f *fabric, m rules.Match) {
					rules.Append(&f.host.Tools.Links, parse.MaxLinks, facts.FabricLink{
						Node: m.Group(1), Port: m.Int(2), State: facts.PortActive, Peer: m.Group(3),
						Unexpected: m.Group(4) + " " + m.Group(5), Source: m.Source(),
					})
				}},
		},
	}.Format()
}

func newFabric(host *facts.Host, c *parse.Command) *fabric {
	f := &fabric{host: host, piped: c.Piped, indexOf: map[linkEnd]int{}}
	for i := range host.Tools.Links {
		f.index(i)
	}
	return f
}

func listedGUID(text string) string {
	if text == "" {
		return ""
	}
	return fullGUID(text)
}

func (f *fabric) link(m rules.Match) {
	number := func(name string) int { return rules.Number(m.Named(name)) }
	link := facts.FabricLink{
		Node: cmp.Or(m.Named("node"), f.node), GUID: cmp.Or(m.Named("guid"), f.guid), LID: cmp.Or(number("lid"), f.lid),
		Port: number("port"), Width: number("width"), State: logicalState(m.Named("state")), CouldBe: m.Named("could"),
		Peer: strings.TrimSpace(m.Named("peer")), PeerGUID: listedGUID(m.Named("peer_guid")),
		PeerLID: number("peer_lid"), PeerPort: number("peer_port"), Source: m.Source(),
	}
	link.Filtered = f.piped || link.Node == ""
	link.LaneRate, _ = strconv.ParseFloat(m.Named("rate"), 64)
	if speed := m.Named("speed"); speed != "" { // ibnetdiscover shows no state, but only a subnet manager gives LIDs
		link.LaneRate, link.LimitsUnknown, link.State = topology.LaneRate(speed), true, facts.PortActive
		if link.PeerLID == 0 {
			link.State = facts.PortInit
		}
	}
	if link.State != facts.PortDown {
		f.keep(link)
	}
}

func linkEnds(l *facts.FabricLink) (near, far linkEnd) {
	return linkEnd{l.Node, l.LID, l.Port}, linkEnd{l.Peer, l.PeerLID, l.PeerPort}
}

func (f *fabric) index(i int) {
	near, far := linkEnds(&f.host.Tools.Links[i])
	f.indexOf[near], f.indexOf[far] = i, i
	delete(f.indexOf, linkEnd{})
}

// keep lets a later listing replace an earlier one where the link has changed, or where it tells more.
func (f *fabric) keep(link facts.FabricLink) {
	links := &f.host.Tools.Links
	near, far := linkEnds(&link)
	at, known := f.indexOf[near]
	if !known {
		at, known = f.indexOf[far]
	}
	if !known {
		if len(*links) < parse.MaxLinks {
			*links = append(*links, link)
			f.index(len(*links) - 1)
		}
		return
	}
	earlier := &(*links)[at]
	changed := earlier.Width != link.Width || topology.SpeedName(earlier.LaneRate) != topology.SpeedName(link.LaneRate)
	tellsMore := earlier.LimitsUnknown || earlier.Filtered && !link.Filtered
	if changed || !link.LimitsUnknown && (tellsMore || earlier.State != link.State) {
		*earlier = link
	}
	// Of an adapter's link and the switch's view of it, either may be the one that has the switch's GUID.
	switch own, _ := linkEnds(earlier); own {
	case near:
		earlier.GUID, earlier.PeerGUID = cmp.Or(earlier.GUID, link.GUID), cmp.Or(earlier.PeerGUID, link.PeerGUID)
	case far:
		earlier.GUID, earlier.PeerGUID = cmp.Or(earlier.GUID, link.PeerGUID), cmp.Or(earlier.PeerGUID, link.GUID)
	}
}
