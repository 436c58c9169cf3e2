package adapters

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// verbsList reads the table of ibv_devices.
type verbsList struct {
	host *facts.Host
	// empty is the heading, for as long as no row has followed it.
	empty *facts.Source
}

func verbsListFormat() parse.Format {
	return rules.Grammar[*verbsList]{
		Name:     "ibv_devices",
		Commands: []string{"ibv_devices"},
		Start:    func(h *facts.Host, _ *parse.Command) *verbsList { return &verbsList{host: h} },
		Rules: []rules.Rule[*verbsList]{
			{Pattern: `device node GUID`, Wakes: []string{"node GUID"}, Do: func(v *verbsList, m rules.Match) {
				v.end()
				v.empty = new(m.Source())
			}},
			{Pattern: `\b([A-Za-z][\w.-]*) [0-9a-fxX*]{16}(?: |$)`, Keys: rules.Anywhere, Inside: true, Do: func(v *verbsList, m rules.Match) {
				v.empty = nil
				deviceOf(v.host, m.Group(1), m.Source())
				noteListed(v.host, m.Group(1), m)
			}},
		},
		End: (*verbsList).end,
	}.Format()
}

// end takes an empty table for the complaint that ibv_devinfo would have made.
func (v *verbsList) end() {
	const enough = 32
	if v.empty != nil {
		rules.Append(&v.host.Tools.Runs, enough, facts.ToolRun{
			Family: facts.VerbsQuery, Program: "ibv_devices", Source: *v.empty,
			Errors: []facts.ToolError{{Kind: facts.ToolNoDevices, Count: 1, Source: *v.empty}},
		})
	}
	v.empty = nil
}

func noteListed(host *facts.Host, device string, m rules.Match) {
	if host.Verbs == nil {
		host.Verbs = &facts.Verbs{}
	}
	if host.Verbs.ListSource == nil {
		host.Verbs.ListSource = new(m.Source())
	}
	rules.Include(&host.Verbs.Listed, maxDevices, device)
}
