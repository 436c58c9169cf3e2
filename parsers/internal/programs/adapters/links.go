package adapters

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// fabric reads iblinkinfo, and what ibdiagnet says of links.
type fabric struct {
	host *facts.Host
	node string
	// sound counts the links kept that have nothing wrong. A few prove as much as thousands.
	sound int
}

func linksFormat() parse.Format {
	const (
		link = `(\d+)\[ ?\d* ?\] ==\( ?(?:(\d+)X ([\d.]+) Gbps (?:\(FDR10\) )?|[^()/]*? )?(Active|Down|Init\w*|Armed)/ ?\w+\)[^=]{0,40}==>`
		peer = `(?: [^"]{0,50}"([^"]*)" \( ?(?:Could be ([^)]*?))? ?\))?`
	)
	return rules.Grammar[*fabric]{
		Name:     "iblinkinfo",
		Commands: []string{"iblinkinfo"},
		Start:    func(h *facts.Host, _ *parse.Command) *fabric { return &fabric{host: h} },
		Rules: []rules.Rule[*fabric]{
			{Pattern: `^(?:Switch:? 0x[0-9a-f]+|CA:) (.{1,64}?):(?: |$)`, Keys: []string{"Switch", "CA: "}, Wakes: []string{"Switch: 0x", "Switch 0x"},
				Do: func(f *fabric, m rules.Match) { f.node = m.Group(1) }},
			{Pattern: `^0x[0-9a-f]{16} "([^"]*)"`, Keys: []string{"] ==("}, Do: func(f *fabric, m rules.Match) { f.node = strings.TrimSpace(m.Group(1)) }},
			{Pattern: link + peer, Keys: []string{"] ==("}, Do: (*fabric).link},
			{Pattern: `Link: (\S+)/P(\d+) ?<--> ?(\S+) - Unexpected actual link (speed|width) (\S+)`, Keys: []string{"Unexpected actual link"}, Do: func(f *fabric, m rules.Match) {
				rules.Append(&f.host.Tools.Links, parse.MaxLinks, facts.FabricLink{
					Node: m.Group(1), Port: m.Int(2), State: facts.PortActive, Peer: m.Group(3), Unexpected: m.Group(4) + " " + m.Group(5), Source: m.Source(),
				})
			}},
		},
	}.Format()
}

func (f *fabric) link(m rules.Match) {
	const fewSound = 16
	link := facts.FabricLink{
		Node: f.node, Port: m.Int(1), Width: m.Int(2), LaneRate: m.Float(3), State: logicalState(m.Group(4)),
		Peer: m.Group(5), CouldBe: m.Group(6), Source: m.Source(),
	}
	if link.State == facts.PortDown || link.State == facts.PortActive && link.CouldBe == "" && link.Width > 1 {
		if link.State == facts.PortDown || f.sound == fewSound {
			return
		}
		f.sound++
	}
	// Each link is listed from both its ends.
	if !slices.ContainsFunc(f.host.Tools.Links, func(o facts.FabricLink) bool {
		return link.Peer != "" && o.Node == link.Peer && o.Peer == link.Node && o.State == link.State && o.CouldBe == link.CouldBe
	}) {
		rules.Append(&f.host.Tools.Links, parse.MaxLinks, link)
	}
}
