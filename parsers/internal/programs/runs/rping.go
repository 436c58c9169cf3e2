package runs

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// rpingRules follows librdmacm/examples/rping.c in rdma-core.
func rpingRules() []rule {
	disconnected := func(r *reader, m rules.Match, role facts.Role) {
		run := r.current(facts.Rping, m)
		plays(run, role)
		run.Disconnected = new(m.Source())
	}
	progress := []rule{
		{Pattern: `(server )?ping data: rdma-ping-\d+`, Keys: []string{"rdma-ping-"},
			Do: func(r *reader, m rules.Match) {
				role := facts.RoleClient
				if m.Group(1) != "" {
					role = facts.RoleServer
				}
				run := r.asRole(m, role)
				if run.Result == nil {
					run.Result = &facts.ToolResult{Source: m.Source()}
				}
			}},
		{Pattern: `(server|client) DISCONNECT EVENT`, Keys: []string{"DISCONNECT EVENT"},
			Do: func(r *reader, m rules.Match) {
				r.asRole(m, facts.Role(m.Group(1)))
				disconnected(r, m, facts.Role(m.Group(1)))
			}},
		// The server always ends while it waits for the next ping. Its state for that is 10, and 9 in some versions.
		{Pattern: `wait for RDMA_READ_ADV state (?:9|10)\b`,
			Do: func(r *reader, m rules.Match) { disconnected(r, m, facts.RoleServer) }},
		{Pattern: `created cm_id 0x`, Do: func(r *reader, m rules.Match) { r.opening(facts.Rping, m) }},
		{Pattern: `rdma_bind_addr successful`, Do: func(r *reader, m rules.Match) { r.asRole(m, facts.RoleServer) }},
		{Pattern: `rdma_resolve_addr - rdma_resolve_route successful`,
			Do: func(r *reader, m rules.Match) { r.asRole(m, facts.RoleClient) }},
		{Pattern: `server rdma write complete`, Do: succeeds(facts.Rping)},
		{Pattern: `cma_event type RDMA_CM`},
		{Pattern: `cq_thread started`},
	}
	return append(progress, complaints(facts.Rping,
		complaint{kind: facts.ToolCMEvent,
			pattern: `cma event (?P<event>RDMA_CM_EVENT_\w+|\d+), error (?P<status>-?\d+)`},
		complaint{kind: facts.ToolCMEvent, pattern: `cma detected device removal`, event: 11},
		complaint{kind: facts.ToolCompletion, pattern: `cq completion failed status (?P<status>\d+)`},
		complaint{kind: facts.ToolCMCall, pattern: `wait for CONNECT(?:ED|_REQUEST) state \d+`, vague: true},
		complaint{kind: facts.ToolCMAddress, pattern: `waiting for addr/route resolution state`,
			subject: "resolving it", role: facts.RoleClient, vague: true},
		complaint{kind: facts.ToolPeerLeft,
			pattern: `wait for RDMA_(?:READ|WRITE)_(?:ADV|COMPLETE) state \d+`, vague: true},
		complaint{kind: facts.ToolRegisterMemory, pattern: `(?:recv|send|rdma|start)_buf reg_mr failed`,
			keys: []string{"_buf reg_mr failed"}},
		complaint{kind: facts.ToolRegisterMemory, pattern: `rping_setup_buffers failed`, vague: true},
		complaint{kind: facts.ToolCreateQueue, pattern: `setup_qp failed: -?\d`, vague: true},
		complaint{kind: facts.ToolWrongData, pattern: `data mismatch!`, inside: true},
		complaint{kind: facts.ToolEndsDiffer, pattern: `Received bogus data, size \d+`,
			subject: "the client is not rping"},
		complaint{kind: facts.ToolResolveName, pattern: `getaddrinfo failed[^-]{0,60}- invalid hostname or IP address`,
			keys: []string{"invalid hostname or IP address"}},
		complaint{kind: facts.ToolUsage, pattern: `Invalid size \d+ \(valid range is \d+ to \d+\)`,
			keys: []string{"(valid range is"}, subject: whole, inside: true},
	)...)
}

// asRole starts a new run where the other end's output follows with no prompt between.
func (r *reader) asRole(m rules.Match, role facts.Role) *facts.ToolRun {
	if r.run.Role != "" && r.run.Role != role {
		r.close()
	}
	run := r.current(facts.Rping, m)
	run.Role = role
	return run
}
