// Package runs parses the runs of RDMA test programs, and the complaints of the query programs, into
// facts.Tools. They share one grammar, because they print many of the same lines.
package runs

import (
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

const (
	maxRuns   = 24
	maxErrors = 12
)

type rule = rules.Rule[*reader]

// Format returns the format of all the programs.
func Format() parse.Format {
	return rules.Grammar[*reader]{
		Name:     "test programs",
		Commands: commands(),
		Owns:     func(c *parse.Command) bool { return familyOf(c.Program) != "" },
		Start:    start,
		Rules: slices.Concat(perftestRules(), perftestComplaints(), pingpongRules(), rpingRules(), exampleRules(),
			qperfRules(), queryRules(), sharedRules()),
		End: (*reader).close,
	}.Format()
}

// reader splits the text after one prompt into runs. There are several where prompts were left out.
type reader struct {
	host *facts.Host
	run  facts.ToolRun
	table
}

func start(host *facts.Host, c *parse.Command) *reader {
	return &reader{host: host, run: runOfCommand(c)}
}

// current returns the run that a line of the family belongs to. Any family may print a line of none.
func (r *reader) current(family facts.ToolFamily, m rules.Match) *facts.ToolRun {
	ended := r.run.Result != nil || len(r.run.Errors) > 0
	if family != "" && r.run.Family != "" && family != r.run.Family || m.Fresh && ended {
		r.close()
	}
	if r.run.Source == (facts.Source{}) {
		r.run.Source = m.Source()
	}
	r.run.Family = cmp.Or(r.run.Family, family)
	return &r.run
}

// opening is current for a line that comes before any result, so that it starts a run after one.
func (r *reader) opening(family facts.ToolFamily, m rules.Match) *facts.ToolRun {
	failed := slices.ContainsFunc(r.run.Errors, func(e facts.ToolError) bool {
		return e.Kind != facts.ToolCPUFrequency
	})
	if failed || r.run.Result != nil || r.run.Disconnected != nil || r.run.Measuring != nil ||
		r.run.Remote != nil && !r.run.Typed {
		r.close()
	}
	return r.current(family, m)
}

// set records a setting from perftest's banner.
func (r *reader) set(m rules.Match, option facts.ToolOption, value string) {
	run := r.current(facts.Perftest, m)
	if run.Settings == nil {
		run.Settings = map[facts.ToolOption]string{}
	}
	run.Settings[option] = value
}

func (r *reader) close() {
	run := r.run
	*r = reader{host: r.host}
	if run.Source == (facts.Source{}) {
		return
	}
	if run.Family == facts.VerbsQuery || run.Family == facts.FabricQuery {
		if run.Result == nil && len(run.Errors) == 0 {
			return
		}
	} else if !run.Typed && run.Version == "" {
		run.Role = cmp.Or(run.Role, r.host.Role)
	}
	runs := r.host.Tools.Runs
	if len(runs) >= maxRuns {
		// A loop of tests must not push out the one that failed.
		drop := slices.IndexFunc(runs, func(old facts.ToolRun) bool {
			return len(old.Errors) == 0 || slices.ContainsFunc(runs, func(o facts.ToolRun) bool {
				return o.Source != old.Source && slices.EqualFunc(o.Errors, old.Errors, sameComplaint)
			})
		})
		r.host.Tools.Runs = slices.Delete(runs, max(drop, 0), max(drop, 0)+1)
	}
	r.host.Tools.Runs = append(r.host.Tools.Runs, run)
}

// plays records the role that a line shows, unless the command line has settled it.
func plays(run *facts.ToolRun, role facts.Role) { run.Role = cmp.Or(run.Role, role) }

func succeeds(family facts.ToolFamily) func(*reader, rules.Match) {
	return func(r *reader, m rules.Match) { r.current(family, m).Result = &facts.ToolResult{Source: m.Source()} }
}
