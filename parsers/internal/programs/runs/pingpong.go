package runs

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// pingpongRules follows libibverbs/examples in rdma-core.
func pingpongRules() []rule {
	result := rule{Pattern: `\d+ bytes in [\d.]+ seconds = ([\d.]+) Mbit/sec`, Keys: []string{"Mbit/sec"}, Do: func(r *reader, m rules.Match) {
		run := r.current(facts.Pingpong, m)
		run.Result, run.Measuring = &facts.ToolResult{BitsPerSecond: m.Float(1) * 1e6, Source: m.Source()}, nil
	}}
	return append(complaints(facts.Pingpong,
		complaint{kind: facts.ToolCompletion, pattern: `Failed status [\w ]+ \((?P<status>\d+)\)`},
		complaint{kind: facts.ToolCompletion, pattern: `Work completion error (?P<status>\d+)`, inside: true},
		complaint{kind: facts.ToolCompletion, pattern: `parse WC failed`, vague: true},
		complaint{kind: facts.ToolQueryPort, pattern: `Couldn't get port info`},
		complaint{kind: facts.ToolQueryPort, pattern: `Unable to query port info for port (?P<subject>\d+)`},
		complaint{kind: facts.ToolQueryDevice, pattern: `Couldn't query device for its features`},
		complaint{kind: facts.ToolNoLID, pattern: `Couldn't get local LID`},
		complaint{kind: facts.ToolNoGID, pattern: `can't read sgid of index \d+`},
		complaint{kind: facts.ToolNoGID, pattern: `Could not get local gid for gid index`},
		complaint{kind: facts.ToolRegisterMemory, pattern: `Couldn't register MR`},
		complaint{kind: facts.ToolSetPath, pattern: `Couldn't connect to remote QP`,
			role: facts.RoleServer, vague: true},
		complaint{kind: facts.ToolUsage, pattern: `Requested size larger than port MTU \(\d+\)`, subject: whole},
		complaint{kind: facts.ToolUsage, pattern: `rx_depth \d+ is too small for \d+ QPs`,
			subject: whole, inside: true},
		complaint{
			kind: facts.ToolUnsupported, pattern: `The device isn't (?:ODP|completion timestamp) capable`, subject: whole,
		},
		complaint{kind: facts.ToolUnsupported, pattern: `Device doesn't support dm allocation`, subject: whole},
	), result, rule{Pattern: `iters in [\d.]+ seconds = [\d.]+ usec/iter`, Keys: []string{"usec/iter"}, Do: func(r *reader, m rules.Match) {
		if r.run.Result == nil {
			succeeds(facts.Pingpong)(r, m)
		}
	}})
}
