// Package system parses what general programs tell of the RDMA stack: modules, PCI devices and limits.
package system

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// Formats returns the kinds of text that this package reads.
func Formats() []parse.Format {
	return []parse.Format{lsmodFormat(), modinfoFormat(), lspciFormat(), settingsFormat(), devicePluginFormat()}
}

func wholeHost(h *facts.Host, _ *parse.Command) *facts.Host { return h }

// settingsFormat reads ofed_info, and the limit on locked memory from ulimit or /proc.
func settingsFormat() parse.Format {
	const kilobytes = 1 << 10
	return rules.Grammar[*facts.Host]{
		Name:     "limits and OFED",
		Commands: []string{"ulimit"},
		Start:    wholeHost,
		Rules: []rules.Rule[*facts.Host]{
			{Pattern: `^((?:MLNX_OFED_LINUX|OFED-internal)-\d[\w.-]*)(?: \(OFED-[\w.-]+\))?:`,
				Keys: []string{"MLNX_OFED_LINUX-", "OFED-internal-"},
				Do:   func(h *facts.Host, m rules.Match) { h.System.OFED = m.Group(1) }},
			{Pattern: `max locked memory \(kbytes, -l\) (\d+|unlimited)`,
				Do: func(h *facts.Host, m rules.Match) { setMemlock(h, m, kilobytes) }},
			{Pattern: `Max locked memory (\d+|unlimited) \w+ bytes`,
				Do: func(h *facts.Host, m rules.Match) { setMemlock(h, m, 1) }},
			{Pattern: `^(\d+|unlimited)$`, Keys: rules.Anywhere, Inside: true, Do: func(h *facts.Host, m rules.Match) {
				if c := m.Line.Command; c.Program == "ulimit" && strings.Join(c.Args, " ") == "-l" {
					setMemlock(h, m, kilobytes)
				}
			}},
		},
	}.Format()
}

func setMemlock(h *facts.Host, m rules.Match, unit uint64) {
	const asGoodAsUnlimited = 1 << 50
	limit := int64(-1)
	if m.Group(1) != "unlimited" && m.Count(1) < asGoodAsUnlimited {
		limit = int64(m.Count(1) * unit)
	}
	if h.Verbs == nil {
		h.Verbs = &facts.Verbs{}
	}
	h.Verbs.Memlock, h.Verbs.MemlockSource = &limit, m.Source()
}
