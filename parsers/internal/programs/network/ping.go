package network

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// pings reads the runs of iputils' and BusyBox's ping.
type pings struct {
	host *facts.Host
	ping facts.Ping
}

func pingFormat() parse.Format {
	return rules.Grammar[*pings]{
		Name:     "ping",
		Commands: []string{"ping", "ping6"},
		Start:    func(h *facts.Host, _ *parse.Command) *pings { return &pings{host: h} },
		Rules: []rules.Rule[*pings]{
			{
				Pattern: `\bPING [\w.:%-]+ ?\(([0-9a-f.:]+)[^)]*\):? (?:from \S+ \S*: )?(\d+)`, Keys: []string{"PING "}, Wakes: []string{"bytes of data.", " data bytes"},
				Do: func(p *pings, m rules.Match) {
					p.commit()
					p.ping = facts.Ping{Target: m.Group(1), Bytes: m.Int(2), Source: m.Source()}
				},
			},
			{Pattern: `\d+ bytes from \S+ (?:\(\S+\): )?(?:icmp_)?[sr]eq=`, Keys: []string{" bytes from "},
				Inside: true, Do: func(p *pings, _ rules.Match) { p.ping.Received++ }},
			{
				Pattern: `Destination (?:Host|Net) (?:Unreachable|Prohibited)|Frag needed|[mM]essage too long|Network is unreachable`,
				Keys: []string{
					"Destination ", "Frag needed", "too long", "is unreachable",
				}, Inside: true, Do: (*pings).complaint,
			},
			{Pattern: `--- (\S+) ping statistics`, Keys: []string{" ping statistics"},
				Do: func(p *pings, m rules.Match) {
					if p.ping.Target == "" {
						p.ping.Target = m.Group(1)
					}
				}},
			{Pattern: `(\d+) packets transmitted, (\d+) (?:packets )?received`, Keys: []string{"packets transmitted"},
				Inside: true, Do: func(p *pings, m rules.Match) {
					p.ping.Sent, p.ping.Received, p.ping.Source = m.Int(1), m.Int(2), m.Source()
					p.commit()
				}},
		},
		End: (*pings).commit,
	}.Format()
}

func (p *pings) complaint(m rules.Match) {
	// Without a route, ping gives up before its heading.
	if c := m.Line.Command; p.ping.Target == "" && strings.HasPrefix(c.Program, "ping") && len(c.Args) > 0 {
		p.ping.Target = rules.Keep(c.Args[len(c.Args)-1])
	}
	p.ping.Error, p.ping.Source = strings.Replace(m.Group(0), "message", "Message", 1), m.Source()
}

func (p *pings) commit() {
	const most = 64
	if p.ping.Target != "" {
		rules.Append(&p.host.Network.Pings, most, p.ping)
	}
	p.ping = facts.Ping{}
}
