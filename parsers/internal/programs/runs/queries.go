package runs

import (
	"cmp"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// queryRules reads how ibv_devinfo, ibv_devices and the programs of infiniband-diags fail, and the
// answers that only prove a working fabric. Package adapters reads what they list.
func queryRules() []rule {
	named := func(program string) func(*reader, rules.Match) {
		return func(r *reader, m rules.Match) {
			run := r.current(facts.FabricQuery, m)
			run.Program, run.Result = program, &facts.ToolResult{Source: m.Source()}
		}
	}
	answers := []rule{
		{Pattern: `sminfo: sm lid [1-9]\d* sm guid 0x\w+, activity count \d+ priority \d+ state 3`,
			Do: named("sminfo")},
		{Pattern: `Pong from \S+.{0,80}?\(Lid \d+\): time`, Do: named("ibping")},
		{Pattern: `(\w+): iberror: `, Keys: []string{": iberror: "}, Do: func(r *reader, m rules.Match) {
			run := r.current(facts.FabricQuery, m)
			run.Program = cmp.Or(run.Program, m.Group(1))
		}},
		{Pattern: `\(Lid \d+\) ibping statistics`, Keys: []string{"ibping statistics"},
			Do: func(r *reader, m rules.Match) {
				r.current(facts.FabricQuery, m).Program = "ibping"
			}},
		{Pattern: `[1-9]\d* packets transmitted, 0 received`, Keys: []string{", 0 received"}, Inside: true,
			Do: func(r *reader, m rules.Match) {
				if r.run.Program == "ibping" {
					addError(&r.run, facts.ToolError{Kind: facts.ToolQueryUnanswered}, m)
				}
			}},
		// It prints this between the devices that it does open, so the line must not end the run.
		{Pattern: `^(?:Failed to open device ?)+(?:$|hca_id)`, Keys: []string{"Failed to open device"},
			Do: func(r *reader, m rules.Match) {
				if m.Line.Program == "" {
					m.Fresh = false
					r.complain(cmp.Or(r.run.Family, facts.VerbsQuery), complaint{kind: facts.ToolOpenDevice}, m)
				}
			}},
		{Pattern: `\b0 HCAs found|NET/IB : No device found`, Keys: []string{"HCAs found", "NET/IB : No device"},
			Do: func(r *reader, m rules.Match) {
				r.complain(facts.VerbsQuery, complaint{kind: facts.ToolNoDevices}, m)
			}},
	}
	return slices.Concat(answers,
		complaints(facts.VerbsQuery,
			complaint{kind: facts.ToolNoSuchDevice, pattern: `IB device '(?P<subject>[^']+)' wasn't found`},
			complaint{kind: facts.ToolQueryPort, pattern: `Invalid port requested for device`},
			complaint{kind: facts.ToolQueryDevice, pattern: `Failed to query (?:device|port \d+) props`,
				keys: []string{"Failed to query device props", "Failed to query port"}},
		),
		complaints(facts.FabricQuery,
			complaint{kind: facts.ToolNoUMAD, pattern: `is ib_umad module loaded`},
			complaint{kind: facts.ToolNoUMAD, pattern: `can't init UMAD library`},
			complaint{kind: facts.ToolOpenUMAD, pattern: `[cC]an't open (?:\w+ )?UMAD port`,
				keys: []string{"UMAD port"}},
			complaint{kind: facts.ToolOpenUMAD, pattern: `client_register for mgmt \d+ failed`},
			complaint{kind: facts.ToolOpenUMAD, pattern: `failed: Failed to open '[^']*' port`, vague: true},
			complaint{kind: facts.ToolNoSuchDevice, pattern: `'(?P<subject>[^']+)' IB device can't be found`,
				keys: []string{"IB device can't be found"}},
			complaint{
				kind: facts.ToolQueryDevice, keys: []string{"stat of IB device"},
				pattern: `stat of IB device '(?P<subject>[\w.-]+)' failed: \(?No such file`,
			},
			complaint{kind: facts.ToolQueryUnanswered,
				pattern: `_do_madrpc failed; dport \((?P<subject>Lid [1-9]\d*)?`},
			complaint{kind: facts.ToolQueryUnanswered, pattern: `umad \(DR path [^)]*\) bad status 110`,
				keys: []string{"umad (DR path"}},
			complaint{
				kind: facts.ToolQueryUnanswered, pattern: `failed: (?:query|discover failed|can't resolve (?:sm|destination|self) port|smp query)`,
				inside: true, vague: true,
			},
		))
}
