package runs

import (
	"net/netip"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// sharedRules reads the lines that several families print. perftest grew out of the pingpongs, and
// the examples of librdmacm pass the failed call's name to perror.
func sharedRules() []rule {
	const (
		number = `(0x[0-9a-f]+|0+)`
		queue  = `(?:recv |send |receive |receiver |a receiver |RC |UC |UD )?`
	)
	addresses := []rule{{
		Pattern: `([lL]ocal|[rR]emote) address: \??LID ` + number + `(,?) QPN ` + number + `,? PSN ` + number +
			`(?:[,:] GID ([0-9a-f:.]+))?`,
		Keys: []string{"ocal address:", "emote address:"}, Do: (*reader).address,
	}}
	return append(addresses, complaints("",
		complaint{kind: facts.ToolListDevices, pattern: `Failed to get IB devices list`},
		complaint{kind: facts.ToolNoDevices, pattern: `No IB devices found`},
		complaint{kind: facts.ToolNoDevices, pattern: `No RDMA devices were detected`},
		complaint{kind: facts.ToolNoSuchDevice, pattern: `IB device (?P<subject>[^' ]+) not found`},
		complaint{kind: facts.ToolOpenDevice, pattern: `Couldn't get context for (?P<subject>\w+)`},
		complaint{
			kind: facts.ToolLibrary, pattern: `error while loading shared libraries: (?P<subject>lib(?:ibverbs|rdmacm|ibumad|mlx\d|efa)[\w.]*)`,
		},
		complaint{kind: facts.ToolLibrary, pattern: "version [`'](?P<subject>(?:IBVERBS|RDMACM|MLX5)_[\\w.]+)' not found", keys: []string{"IBVERBS_", "RDMACM_", "`MLX5_"}},
		complaint{kind: facts.ToolUsage, pattern: `(?:invalid|unrecognized) option (?:-- )?'[\w=-]+'`,
			keys: []string{" option "}, subject: whole, inside: true},
		complaint{kind: facts.ToolCreateQueue,
			pattern: `Couldn't (?:create|allocate) ` + queue + `(?P<subject>QP|CQ|SRQ|PD|completion channel)\b`,
			keys:    []string{"Couldn't create", "Couldn't allocate PD"}},
		complaint{kind: facts.ToolCreateQueue, pattern: `\b(?:rdma_create_qp|ibv_create_qp)(?:: | failed)`,
			keys: []string{"_create_qp"}, subject: "QP"},
		complaint{kind: facts.ToolCreateQueue, pattern: `ibv_(?:alloc_pd|create_cq|create_comp_channel) failed`,
			keys: []string{"ibv_alloc_pd", "ibv_create_c"}},
		complaint{kind: facts.ToolSetPath, pattern: `Failed to modify ` + queue + `QP(?:\[\d+\]| \w+)? to RTR`},
		complaint{kind: facts.ToolSetPath, pattern: `Failed to create AH\b`, subject: "address handle"},
		complaint{kind: facts.ToolNoLID, pattern: `GRH is mandatory For (?P<subject>RoCE)`},
		complaint{kind: facts.ToolModifyQueue,
			pattern: `Failed to modify ` + queue + `QP(?:\[\d+\]| \w+)? to (?P<subject>INIT|RTS)`},

		complaint{kind: facts.ToolResolveName, pattern: `(?:Name or service not known|Temporary failure in name resolution|Address family for hostname not supported) for `,
			keys: []string{" for "}, inside: true},
		complaint{kind: facts.ToolSocketListen, pattern: `Couldn't listen to port \d+`, role: facts.RoleServer},
		complaint{kind: facts.ToolSocketConnect, pattern: `Couldn't connect to (?P<subject>\S+:185\d\d)\b`,
			role: facts.RoleClient},
		complaint{kind: facts.ToolSocketConnect, pattern: `Couldn't connect to (?P<subject>\S+:\d+)`,
			role: facts.RoleClient, inside: true},
		complaint{kind: facts.ToolPeerLeft, pattern: `Couldn't (?:read|read/write) remote address`,
			keys: []string{"read remote address", "write remote address"}},
		complaint{kind: facts.ToolPeerLeft, pattern: `Couldn't send(?:/recv)? local address`,
			keys: []string{"send local address", "recv local address"}},

		complaint{kind: facts.ToolCMChannel, pattern: `rdma_create_event_channel(?: failed|:)`},
		complaint{kind: facts.ToolCMChannel, pattern: `failed to create (?:RDMA CM )?event channel`,
			keys: []string{"create RDMA CM event channel", "failed to create event channel"}},
		complaint{kind: facts.ToolCMAddress,
			pattern: `\b(?P<subject>rdma_(?:bind|resolve)_addr|rdma_create_ep)(?: failed|:| error -?\d+)`,
			keys:    []string{"rdma_bind_addr", "rdma_resolve_addr", "rdma_create_ep"}},
		complaint{kind: facts.ToolCMCall, pattern: `\b(?P<subject>rdma_(?:connect|accept|listen|resolve_route|create_id|get_request))(?: failed| failure|:| error -?\d+)`,
			keys: []string{
				"rdma_connect", "rdma_accept", "rdma_listen", "rdma_resolve_route", "rdma_create_id",
				"rdma_get_request",
			}},

		complaint{kind: facts.ToolPost, pattern: `Couldn't post (?:\w+ )?(?:send|recv|receive)`},
		complaint{kind: facts.ToolPost, pattern: `(?:poll S?CQ failed|ibv_post_(?:send|recv) failed|post (?:send|recv) error)`, keys: []string{"poll ", "post"}, inside: true},
		complaint{kind: facts.ToolTeardown, pattern: `(?:Couldn't|[fF]ailed to) (?:destroy|deallocate|deregister|release) (?:QP|CQ|SRQ|PD|MR|AH|resources|context)`,
			keys: []string{" de", " release"}, inside: true},
		complaint{kind: facts.ToolCrash,
			pattern: `(?:Segmentation fault|Bus error|Illegal instruction|buffer overflow detected)`,
			keys:    []string{"Segmentation", "Bus error", "Illegal", "overflow"}, subject: whole, inside: true},
	)...)
}

func (r *reader) address(m rules.Match) {
	// The pingpongs put the GID on the same line, and perftest has had no commas since 2010.
	var family facts.ToolFamily
	switch {
	case m.Group(3) == "":
		family = facts.Perftest
	case m.Group(6) != "" && r.run.Family == "":
		family = facts.Pingpong
	}
	address := &facts.ToolAddress{LID: m.Int(2), QPN: m.Int(4), PSN: m.Int(5), Source: m.Source()}
	address.GID, _ = netip.ParseAddr(m.Group(6))
	// Of several queue pairs, the first stands for all.
	if strings.EqualFold(m.Group(1), "local") {
		if run := r.opening(family, m); run.Local == nil {
			run.Local = address
		}
	} else if run := r.current(family, m); run.Remote == nil {
		if run.Remote = address; run.Family == facts.Pingpong { // it starts at once, and prints no heading
			run.Measuring = &address.Source
		}
	}
}
