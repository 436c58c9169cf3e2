package system

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/programs/rules"
)

// matters reports whether a module is part of the RDMA stack, or of what is built on it.
func matters(module string) bool {
	return slices.ContainsFunc([]string{
		"ib_", "iw_", "mlx", "bnxt_", "qed", "hfi1", "siw", "efa", "nvidia_peermem", "nv_peer_mem",
	},
		func(prefix string) bool { return strings.HasPrefix(module, prefix) }) || strings.Contains(module, "rdma")
}

// updateModule changes what is known of a module, unless that would be one too many.
func updateModule(host *facts.Host, name string, change func(*facts.Module)) {
	const most = 100
	if host.Modules == nil {
		host.Modules = &facts.Modules{ByName: map[string]facts.Module{}}
	}
	if module, known := host.Modules.ByName[name]; known || len(host.Modules.ByName) < most {
		change(&module)
		host.Modules.ByName[name] = module
	}
}

// lsmodFormat reads lsmod and /proc/modules. A module that is not listed may have been cut or filtered out.
func lsmodFormat() parse.Format {
	return rules.Grammar[*facts.Host]{
		Name:     "lsmod",
		Commands: []string{"lsmod"},
		Owns: func(c *parse.Command) bool {
			return c.Program == "lsmod" || slices.Contains(c.Args, "/proc/modules")
		},
		Start: wholeHost,
		Rules: []rules.Rule[*facts.Host]{
			{Pattern: `Module Size Used by`, Wakes: []string{"Used by"}},
			{
				Pattern: `\b([a-z]\w*) (\d{4,8}) \d+\b`, Keys: rules.Anywhere, Do: noteLoaded,
				// Kernel logs are full of these names, but never pad them.
				Wakes: []string{
					"rdma    ", "rpcrdma 1", "rdma_ucm  ", "ib_core  ", "ib_uverbs  ", "mlx4_core  ", "mlx5_core  ",
					"mlx4_ib  ", "mlx5_ib  ",
				},
			},
		},
	}.Format()
}

func noteLoaded(host *facts.Host, m rules.Match) {
	if !matters(m.Group(1)) {
		return
	}
	var users []string
	// In flattened output a module that has no users is followed by the next one and its size.
	if words := strings.Fields(rules.Keep(m.Rest())); len(words) == 1 || len(words) > 1 && rules.Number(words[1]) == 0 {
		users = strings.FieldsFunc(words[0], func(r rune) bool { return r == ',' || r == '-' })
	}
	updateModule(host, m.Group(1), func(module *facts.Module) {
		module.State, module.Size, module.UsedBy, module.Source = facts.ModuleLoaded, m.Int(2), users, m.Source()
	})
}

// modinfo remembers the module whose fields are being printed.
type modinfo struct {
	host *facts.Host
	name string
}

func modinfoFormat() parse.Format {
	field := func(set func(*facts.Module, string)) func(*modinfo, rules.Match) {
		return func(i *modinfo, m rules.Match) {
			if i.name != "" {
				updateModule(i.host, i.name, func(module *facts.Module) { set(module, m.Group(1)) })
			}
		}
	}
	return rules.Grammar[*modinfo]{
		Name:     "modinfo",
		Commands: []string{"modinfo"},
		Start:    func(h *facts.Host, _ *parse.Command) *modinfo { return &modinfo{host: h} },
		Rules: []rules.Rule[*modinfo]{
			{Pattern: `(?:filename: |^)(/\S*lib/modules/\S+/([\w-]+)\.ko\S*)`, Keys: []string{"lib/modules/"},
				Wakes: []string{"filename:  ", "filename: /lib/mod"}, Do: (*modinfo).file},
			{Pattern: `\bversion: (\S+)`, Inside: true,
				Do: field(func(module *facts.Module, text string) { module.Version = text })},
			{Pattern: `description: (.{1,80}?)(?: \w+: |$)`, Inside: true,
				Do: field(func(module *facts.Module, text string) { module.Description = text })},
			{Pattern: `alias: `, Inside: true},
		},
	}.Format()
}

func (i *modinfo) file(m rules.Match) {
	i.name = strings.ReplaceAll(m.Group(2), "-", "_")
	// A bare path counts only from modinfo -n: find and ls also list the files that modprobe passes over.
	if !matters(i.name) || m.Group(0) == m.Group(1) && m.Line.Command.Program != "modinfo" {
		i.name = ""
		return
	}
	updateModule(i.host, i.name, func(module *facts.Module) {
		module.File = m.Group(1)
		module.OutOfTree = slices.ContainsFunc([]string{"/extra/", "/updates/", "/weak-updates/"},
			func(dir string) bool { return strings.Contains(module.File, dir) })
		if module.State == "" {
			module.State, module.Source = facts.ModuleLoadable, m.Source()
		}
	})
}
