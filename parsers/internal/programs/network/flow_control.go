package network

import (
	"cmp"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// unnamed stands for an interface whose name the text does not show.
const unnamed = "the interface"

// flowControl reads mlnx_qos, dcb pfc show and ethtool -a.
type flowControl struct {
	host *facts.Host
	name string
}

func flowControlFormat() parse.Format {
	return rules.Grammar[*flowControl]{
		Name:     "flow control",
		Commands: []string{"mlnx_qos", "dcb", "ethtool"},
		Start: func(h *facts.Host, c *parse.Command) *flowControl {
			return &flowControl{host: h, name: rules.InterfaceArgument(c)}
		},
		Rules: []rules.Rule[*flowControl]{
			{Pattern: `PFC configuration:`},
			{Pattern: `\benabled((?: [01]){8})\b`, Inside: true, Do: func(r *flowControl, m rules.Match) {
				r.settings(m).PFC = priorityMask(m.Group(1), "1")
			}},
			{Pattern: `prio-pfc((?: \d:(?:on|off)){8})`, Do: func(r *flowControl, m rules.Match) {
				r.settings(m).PFC = priorityMask(m.Group(1), "on")
			}},
			{Pattern: `Pause parameters for ` + ifname + `:`, Do: func(r *flowControl, m rules.Match) {
				r.name = m.Group(1)
				r.settings(m).Pause = nil
			}},
			{Pattern: `\b[RT]X: (on|off)\b`, Keys: []string{"X: o"}, Inside: true, Do: func(r *flowControl, m rules.Match) {
				s := r.settings(m)
				s.Pause = new(m.Group(1) == "on" && (s.Pause == nil || *s.Pause))
			}},
		},
	}.Format()
}

func (r *flowControl) settings(m rules.Match) *facts.FlowControl {
	iface := rules.Interface(r.host, cmp.Or(r.name, unnamed), m)
	if iface.FlowControl == nil {
		iface.FlowControl = &facts.FlowControl{}
	}
	return iface.FlowControl
}

// priorityMask reads a word for each priority, from 0 up.
func priorityMask(words, on string) *uint8 {
	var mask uint8
	for priority, word := range strings.Fields(words) {
		if strings.HasSuffix(word, on) {
			mask |= 1 << priority
		}
	}
	return &mask
}
