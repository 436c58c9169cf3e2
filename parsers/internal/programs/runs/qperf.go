package runs

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// qperfStatuses are qperf's own words for the common completion statuses.
var qperfStatuses = map[string]int{
	"Local length error": 1, "Local QP operation failure": 2, "Local protection error": 4, "WR flush failure": 5,
	"Remote invalid request": 9, "Remote access failure": 10, "Remote operation failure": 11, "Retries exceeded": 12, "RNR retry exceeded": 13,
}

// qperfRules reads only the tests of RDMA: those of TCP and UDP prove nothing about it.
func qperfRules() []rule {
	const test = `\b(?:rc|uc|ud|xrc)_(?:bi_|rdma_read_|rdma_write_(?:poll_)?)?(?:bw|lat)`
	tests := []string{"_bw:", "_lat:"}
	progress := []rule{
		{Pattern: `(?:tcp|udp|sctp|sdp|rds)_(?:bw|lat):`, Keys: tests, Inside: true,
			Do: func(r *reader, _ rules.Match) { r.headed = false }},
		{Pattern: test + `:`, Keys: tests, Do: func(r *reader, m rules.Match) {
			plays(r.current(facts.Qperf, m), facts.RoleClient)
			r.headed = true
		}},
		{Pattern: `(?:bw|latency) = ([\d.]+) ([KMG][Bb]/sec|[num]s)`, Keys: []string{" = "}, Inside: true,
			Do: (*reader).qperfFigure},
		{Pattern: test + ` failed: ([A-Z][\w ]+ (?:error|failure|request|exceeded)|Retries exceeded)`,
			Keys: []string{"_bw failed: ", "_lat failed: "},
			Do: func(r *reader, m rules.Match) {
				addError(r.current(facts.Qperf, m),
					facts.ToolError{Kind: facts.ToolCompletion, Status: qperfStatuses[m.Group(1)]}, m)
			}},
	}
	progress = append(progress, complaints(facts.Qperf,
		complaint{kind: facts.ToolNoDevices, pattern: `failed to find any InfiniBand devices`},
		complaint{kind: facts.ToolNoSuchDevice, pattern: `failed to find InfiniBand device`},
		complaint{kind: facts.ToolCMEvent,
			pattern: `unexpected event from RDMA CM: (?:Rejected|(?:RDMA_CM_EVENT_)?REJECTED)`, event: 8},
		complaint{kind: facts.ToolCMEvent, pattern: `unexpected event from RDMA CM: Address error`, event: 1},
		complaint{kind: facts.ToolCMCall, pattern: `unexpected event from RDMA CM`, vague: true},
	)...)
	return append(progress, complaints("",
		complaint{kind: facts.ToolRegisterMemory, pattern: `failed to allocate memory region`, inside: true},
		complaint{kind: facts.ToolCreateQueue,
			pattern: `failed to create (?P<subject>QP|SRQ|completion queue)`, inside: true},
		complaint{kind: facts.ToolSetPath,
			pattern: `failed to (?:modify QP to RTR|create (?P<subject>address handle))`, inside: true},
		complaint{kind: facts.ToolSocketConnect, pattern: `^(?P<subject>[\w.-]+): failed to connect$`,
			keys: []string{": failed to connect"}, inside: true},
		complaint{kind: facts.ToolPeerLeft,
			pattern: `failed to (?:receive|send) [\w ]+: (?:timed out|\w+ not responding)`, inside: true},
	)...)
}

func (r *reader) qperfFigure(m rules.Match) {
	if r.run.Family != facts.Qperf || !r.headed || m.Float(1) == 0 {
		return
	}
	unit := m.Group(2)
	scale := map[byte]float64{'K': 1e3, 'M': 1e6, 'G': 1e9, 'n': 1e-3, 'u': 1, 'm': 1e3}[unit[0]]
	r.run.Result = &facts.ToolResult{Source: m.Source()}
	switch figure := m.Float(1) * scale; {
	case strings.HasSuffix(unit, "B/sec"):
		r.run.Result.BitsPerSecond = figure * 8
	case strings.HasSuffix(unit, "b/sec"):
		r.run.Result.BitsPerSecond = figure
	default:
		r.run.Result.Latency = microseconds(figure)
	}
}
