package runs

import (
	"encoding/hex"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// table is what the heading of perftest's results says about the rows.
type table struct {
	// bitsPerUnit is 0 in a table of latencies.
	bitsPerUnit float64
	headed      bool
	// idle says that a row showed no iterations.
	idle bool
}

// perftest's "MB" has always been 2^20 bytes.
const bitsPerMiB = 8 << 20

func perftestRules() []rule {
	const figure = `(\d+\.\d+|-?inf|-?nan)`
	setting := func(pattern string, option facts.ToolOption, inside bool) rule {
		return rule{
			Pattern: pattern, Inside: inside, Do: func(r *reader, m rules.Match) { r.set(m, option, m.Group(1)) },
		}
	}
	return []rule{
		{Pattern: `Waiting for client to connect`, Do: func(r *reader, m rules.Match) {
			plays(r.opening(facts.Perftest, m), facts.RoleServer)
		}},
		{Pattern: `Waiting for client rdma_cm QP`,
			Do: func(r *reader, m rules.Match) { plays(r.current(facts.Perftest, m), facts.RoleServer) }},
		{
			Pattern: `(?:RDMA[_ ])?(Send|Write|Read|Atomic)(?:_imm| FETCH_AND_ADD| CMP_AND_SWAP)? (?:Bidirectional |Post List |Multicast )*(BW|Latency) (?:Multicast )?Test`,
			Keys:    []string{"BW Test", "Latency Test", "Multicast Test"}, Do: (*reader).title,
		},
		{Pattern: `\| port=\d+ \| ib_port=(\d+) \|[^:]*cma=(\d)`, Keys: []string{"| ib_port="},
			Do: func(r *reader, m rules.Match) {
				r.opening(facts.Perftest, m)
				r.set(m, facts.OptionDevicePort, m.Group(1))
				r.set(m, facts.OptionRDMACM, map[string]string{"0": "OFF", "1": "ON"}[m.Group(2)])
			}},
		setting(`Dual-port ?: \w+ Device ?: (\S+)`, facts.OptionDevice, false),
		setting(`Number of qps ?: (\d+)`, facts.OptionQueuePairs, false),
		setting(`Transport type ?: (IW)\b`, facts.OptionTransport, true),
		setting(`Connection type ?: (RC|UC|UD|XRC|DC|SRD|RawEth)\b`, facts.OptionConnection, true),
		setting(`\bMtu ?: (\d+)`, facts.OptionMTU, true),
		setting(`rdma_cm QPs ?: (ON|OFF)`, facts.OptionRDMACM, false),
		{Pattern: `G(?:ID|id) index ?: (\d+)`, Keys: []string{" index"}, Inside: true,
			Do: func(r *reader, m rules.Match) {
				r.set(m, facts.OptionGIDIndex, m.Group(1))
			}},
		{Pattern: `Link type ?(?::|is) (IB|Ethernet|RoCE)`, Inside: true, Do: func(r *reader, m rules.Match) {
			layer := facts.LinkEthernet
			if m.Group(1) == "IB" {
				layer = facts.LinkInfiniBand
			}
			r.set(m, facts.OptionLinkLayer, layer)
		}},
		{Pattern: `TX depth ?: \d`, Inside: true, Do: func(r *reader, m rules.Match) {
			// A latency test's server sends too, and so does that of a bidirectional one.
			if run := r.current(facts.Perftest, m); strings.HasSuffix(run.Program, "_bw") &&
				run.Settings[facts.OptionBidirectional] == "OFF" {
				plays(run, facts.RoleClient)
			}
		}},
		{Pattern: `CQ Moderation ?: \d`},
		{Pattern: `(?:initializing CUDA|cuMemAlloc\(\)|allocated GPU buffer)`,
			Keys: []string{"initializing CUDA", "cuMemAlloc", "allocated GPU buffer"},
			Do:   func(r *reader, m rules.Match) { r.set(m, facts.OptionGPUMemory, "ON") }},
		{Pattern: `^Version: (\d+\.\d+)`, Inside: true, Do: func(r *reader, m rules.Match) {
			if r.run.Family == facts.Perftest {
				r.run.Version = m.Group(1)
			}
		}},
		{Pattern: `\bGID: ((?:[0-9a-f]{2,3}:){15}[0-9a-f]{2,3})`, Inside: true, Do: (*reader).bytewiseGID},
		{Pattern: `#bytes (?:#sl )?#iterations (?:BW peak\[(\w+)/sec\]|t_\w+\[)`, Do: (*reader).heading},
		{Pattern: `BW average\[(\w+)/sec\]`, Do: (*reader).heading},
		{Pattern: `\b(\d+) (\d+) ` + figure + ` ` + figure + `(?: ` + figure + `)?`, Inside: true, Do: (*reader).row},
		{Pattern: `-{20,}`, Keys: []string{"-----"}, Inside: true, Do: func(r *reader, _ rules.Match) {
			if !r.idle {
				r.run.Measuring = nil
			}
		}},
		{Pattern: `Bandwidth average: ([\d.]+) MB/sec`, Do: func(r *reader, m rules.Match) {
			r.current(facts.Perftest, m).Result = &facts.ToolResult{
				BitsPerSecond: m.Float(1) * bitsPerMiB, Source: m.Source(),
			}
		}},
		{Pattern: `Latency typical: ([\d.]+) usec`, Do: func(r *reader, m rules.Match) {
			r.current(facts.Perftest, m).Result = &facts.ToolResult{
				Latency: microseconds(m.Float(1)), Source: m.Source(),
			}
		}},
		{Pattern: `ERRNO: `, Inside: true, Do: (*reader).errnoLine},
	}
}

func (r *reader) title(m rules.Match) {
	if r.run.Settings[facts.OptionBidirectional] != "" { // a second title
		r.close()
	}
	run := r.opening(facts.Perftest, m)
	if run.Program == "" {
		run.Program = fmt.Sprintf("ib_%s_%s", strings.ToLower(m.Group(1)),
			map[string]string{"BW": "bw", "Latency": "lat"}[m.Group(2)])
	}
	both := "OFF"
	if strings.Contains(m.Group(0), "Bidirectional") {
		both = "ON"
	}
	r.set(m, facts.OptionBidirectional, both)
}

// bytewiseGID reads the line under an address. perftest prints the bytes in decimal; its first versions did so in
// hexadecimal.
func (r *reader) bytewiseGID(m rules.Match) {
	var gid [16]byte
	if text := m.Group(1); strings.ContainsAny(text, "abcdef") {
		if _, err := hex.Decode(gid[:], []byte(strings.ReplaceAll(text, ":", "")[:2*len(gid)])); err != nil {
			return
		}
	} else {
		for i, part := range strings.Split(text, ":") {
			gid[i] = byte(rules.Number(part))
		}
	}
	for _, address := range []*facts.ToolAddress{r.run.Local, r.run.Remote} {
		if address != nil && !address.GID.IsValid() {
			address.GID = netip.AddrFrom16(gid)
			return
		}
		if r.run.Remote == nil {
			return
		}
	}
}

func (r *reader) heading(m rules.Match) {
	if r.run.Result != nil && !r.run.Typed {
		r.close()
	}
	run := r.current(facts.Perftest, m)
	r.table = table{
		headed: true, bitsPerUnit: map[string]float64{"MB": bitsPerMiB, "MiB": bitsPerMiB, "Gb": 1e9}[m.Group(1)],
	}
	run.Measuring = new(m.Source())
}

func (r *reader) row(m rules.Match) {
	if r.run.Family != facts.Perftest {
		return
	}
	if m.Int(2) == 0 && strings.Trim(m.Group(2), "0") == "" {
		r.idle = true
		return
	}
	result := &facts.ToolResult{Bytes: m.Int(1), Source: m.Source()}
	switch {
	case !r.headed:
	case r.bitsPerUnit > 0:
		result.BitsPerSecond = m.Float(4) * r.bitsPerUnit
	case m.Group(5) != "": // t_min, t_max, t_typical
		result.Latency = microseconds(m.Float(5))
	default: // t_avg, tps
		result.Latency = microseconds(m.Float(3))
	}
	// Without -F, old versions took the CPU's frequency for 0 and printed figures of 0 or inf.
	if m.Float(3) == 0 && m.Float(4) == 0 &&
		slices.ContainsFunc(r.run.Errors, func(e facts.ToolError) bool { return e.Kind == facts.ToolCPUFrequency }) {
		addError(&r.run, facts.ToolError{Kind: facts.ToolNoReport}, m)
		return
	}
	r.run.Result, r.run.Measuring = result, nil
}

// errnoLine completes the message above it. After an event or a summary, errno is left over from something else.
func (r *reader) errnoLine(m rules.Match) {
	if n := len(r.run.Errors); n > 0 {
		if last := &r.run.Errors[n-1]; last.Errno == 0 && !last.Vague && last.Kind != facts.ToolCMEvent &&
			last.Kind != facts.ToolPeerLeft {
			last.Errno = errnoOf(m.Rest())
		}
	}
}

func microseconds(n float64) time.Duration { return time.Duration(n * float64(time.Microsecond)) }
