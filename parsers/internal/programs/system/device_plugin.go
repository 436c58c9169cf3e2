package system

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// pluginLog reads the log of k8s-rdma-shared-dev-plugin. Its errors are no signatures, since a sound node logs them
// at each search for every adapter without RDMA.
type pluginLog struct {
	host *facts.Host
	// searched says that a search for devices began after the last offer.
	searched bool
}

func devicePluginFormat() parse.Format {
	return rules.Grammar[*pluginLog]{
		Name:  "RDMA device plugin",
		Start: func(h *facts.Host, _ *parse.Command) *pluginLog { return &pluginLog{host: h} },
		Rules: []rules.Rule[*pluginLog]{
			{Pattern: `discovering host network devices`, Do: func(l *pluginLog, _ rules.Match) { l.searched = true }},
			{Pattern: `missing RDMA device spec for device \S+ RDMA device \\*"(\w+)`, Do: (*pluginLog).missing},
			{Pattern: `exposing \\?"(\d+)\\?" devices`, Wakes: []string{`exposing "`, `exposing \"`},
				Do: (*pluginLog).offered},
			{Pattern: `no devices in device pool, creating empty resource server`, Do: (*pluginLog).offered},
		},
	}.Format()
}

func (l *pluginLog) plugin() *facts.DevicePlugin {
	if l.host.Tools.DevicePlugin == nil {
		l.host.Tools.DevicePlugin = &facts.DevicePlugin{}
	}
	return l.host.Tools.DevicePlugin
}

func (l *pluginLog) missing(m rules.Match) {
	p := l.plugin()
	p.Missing, p.MissingSource = m.Group(1), m.Source()
}

func (l *pluginLog) offered(m rules.Match) {
	p := l.plugin()
	if l.searched || p.Offered == nil || m.Int(1) > *p.Offered {
		p.Offered, p.OfferedSource = new(m.Int(1)), m.Source()
	}
	l.searched = false
}
