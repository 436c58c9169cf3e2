package runs

import (
	"cmp"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// exampleRules follows cmatose.c, udaddy.c, rdma_client.c and rdma_server.c in librdmacm/examples.
func exampleRules() []rule {
	progress := []rule{
		{Pattern: `(cmatose|udaddy): starting (client|server)`, Keys: []string{"cmatose: starting", "udaddy: starting"},
			Do: func(r *reader, m rules.Match) {
				run := r.opening(facts.CMExample, m)
				run.Program, run.Role = strings.Replace(m.Group(1), "cmatose", "ucmatose", 1), facts.Role(m.Group(2))
			}},
		{Pattern: `rdma_(client|server): start\b`, Keys: []string{"rdma_client: start", "rdma_server: start"},
			Do: func(r *reader, m rules.Match) {
				run := r.opening(facts.CMExample, m)
				run.Program, run.Role = cmp.Or(run.Program, "rdma_"+m.Group(1)), facts.Role(m.Group(1))
			}},
		{Pattern: `data transfers complete`, Inside: true, Do: succeeds(facts.CMExample)},
		{Pattern: `rdma_(?:client|server): end 0\b`, Keys: []string{"rdma_client: end", "rdma_server: end"},
			Do: succeeds(facts.CMExample)},
	}
	const program = `(?:cmatose|udaddy): `
	either := []string{"cmatose: ", "udaddy: "}
	return append(progress, complaints(facts.CMExample,
		complaint{kind: facts.ToolCMEvent,
			pattern: program + `event: (?P<event>\w+), error: (?P<status>-?\d+)`, keys: either},
		complaint{kind: facts.ToolCMAddress, pattern: program + `failure getting addr`, keys: either,
			subject: "rdma_resolve_addr"},
		complaint{kind: facts.ToolCMAddress, pattern: program + `bind address failed`, keys: either,
			subject: "rdma_bind_addr"},
		complaint{kind: facts.ToolCMCall, pattern: program + `(?:failure (?P<subject>connecting|accepting|trying to listen)|resolve route failed)`, keys: either},
		complaint{kind: facts.ToolCreateQueue,
			pattern: program + `unable to (?:create|allocate) (?P<subject>QP|CQ|PD)`, keys: either},
		complaint{kind: facts.ToolRegisterMemory, pattern: `failed to reg MR`},
		complaint{kind: facts.ToolSetPath, pattern: `udaddy: failure creating (?P<subject>address handle)`},
		complaint{kind: facts.ToolUsage,
			pattern: `udaddy: (?P<subject>message_size \d+ is larger than active mtu \d+)`},
		complaint{kind: facts.ToolResolveName, pattern: `rdma_getaddrinfo(?: error)?: `},
		complaint{kind: facts.ToolCMCall, pattern: `rdma_(?:client|server): end -\d`,
			keys: []string{"rdma_client: end", "rdma_server: end"}, vague: true},
	)...)
}
