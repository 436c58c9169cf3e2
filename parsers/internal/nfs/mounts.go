package nfs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// mountParser reads every way of listing mounts. One mount is often shown in several.
type mountParser struct {
	host *facts.Host
	// byPoint indexes host.Mounts.
	byPoint map[string][]int
	// typed is the last mount command for each mount point.
	typed map[string]facts.MountRequest
	// open is the entry of mountstats or nfsstat -m that is being read.
	open *facts.Mount
	// strangers counts the lines since the last one that belonged to the open entry.
	strangers int
}

func (p *mountParser) Feed(l *parse.Line) bool {
	if l.Prompt {
		p.close()
		p.command(l)
		return l.Command.Program == "nfsstat"
	}
	if l.Program != "" && l.Program != "mount" {
		return false
	}
	// A mailer's wraps, or a terminal's, put a few odd lines into an entry.
	const mostStrangers = 4
	switch {
	case p.startEntry(l) || p.open != nil && p.continueEntry(l):
		p.strangers = 0
	case p.oneLine(l) || p.strangers == mostStrangers:
		p.close()
	case l.Text != "":
		p.strangers++
	}
	return p.open != nil || l.Command.Program == "nfsstat" || strings.Contains(l.Input, "nfsstat")
}

func (p *mountParser) startEntry(l *parse.Line) bool {
	var m *facts.Mount
	if strings.HasPrefix(l.Text, "device ") {
		var isHeader bool
		if m, isHeader = nfstext.StatsHeader(whole(l.Wrapped)); !isHeader {
			return false
		}
	} else if rest, ok := strings.CutPrefix(l.Text, "Stats for "); ok {
		source, point, _ := strings.Cut(strings.TrimSuffix(rest, ":"), " mounted on ")
		m = newMount(source, point)
	} else if point, source, ok := strings.Cut(l.Text, " from "); ok && strings.HasPrefix(point, "/") {
		source, _, _ = strings.Cut(source, " ")
		m = newMount(source, point)
	} else if p.open == nil && isFragment(l) {
		m = &facts.Mount{}
		p.open = m
		if !p.continueEntry(l) {
			p.open = nil
		}
		return p.open != nil
	} else {
		return false
	}
	p.close()
	if p.open = m; m != nil {
		m.Source = l.Source()
	}
	return true
}

// newMount returns nil unless source is SERVER:/EXPORT.
func newMount(source, point string) *facts.Mount {
	if _, _, ok := nfstext.SplitSource(source); !ok || point == "" {
		return nil
	}
	return new(nfstext.NewMount(source, point, facts.Source{}))
}

// isFragment recognises a line of an entry whose heading was left out, as grep does.
func isFragment(l *parse.Line) bool {
	label, _, _ := strings.Cut(l.Text, ":")
	return label == "xprt" || label == "Transport protocol" ||
		(label == "opts" || label == "Flags") && strings.Contains(l.Wrapped, "vers=")
}

func (p *mountParser) continueEntry(l *parse.Line) bool {
	label, _, _ := strings.Cut(l.Text, ":")
	if label == "opts" || label == "Flags" || label == "NFS mount options" {
		if p.open.Options != nil { // This belongs to a further mount, without its heading.
			p.close()
			p.open = &facts.Mount{}
		}
		nfstext.SetOptions(p.open, optionsAt(l.Wrapped[len(label):]))
		p.open.Source = quoteWrapped(l)
		return true
	}
	if label == "xprt" {
		return nfstext.StatsLine(p.open, l.Wrapped, quoteWrapped(l))
	}
	return nfstext.StatsLine(p.open, l.Text, facts.Source{}) || toolLine(p.open, l)
}

func quoteWrapped(l *parse.Line) facts.Source {
	if strings.Count(l.Text, ",") > 4 && !strings.HasSuffix(l.Text, ",") || len(l.Text) > 100 {
		return l.Source()
	}
	return parse.Quote(l.Input, l.Number, l.Wrapped)
}

// oneLine reads the forms that have one line for each mount.
func (p *mountParser) oneLine(l *parse.Line) bool {
	if _, options, ok := strings.Cut(l.Wrapped, "text-based options '"); ok {
		p.triedOptions(options)
		return true
	}
	if strings.HasPrefix(l.Text, "mount ") || strings.HasPrefix(l.Text, "sudo mount ") {
		return p.typedCommand(parse.NewCommand(l.Wrapped, facts.Source{}), l)
	}
	if r, ok := nfstext.UtabLine(whole(l.Text)); ok {
		p.request(r, l)
		return true
	}
	row, ok := readRow(l)
	if !ok {
		return false
	}
	// The kernel and mount.nfs always add the server's address, which nobody writes into fstab.
	if _, mounted := row.options["addr"]; !mounted && row.mayBeFstab {
		if r, ok := nfstext.NewRequest(nfstext.Unescape(row.source), nfstext.Unescape(row.point), "", facts.Source{}); ok {
			r.Options = row.options
			p.request(r, l)
		}
	} else if m := newMount(row.source, row.point); m != nil {
		p.close()
		nfstext.SetOptions(m, row.options)
		m.Source = quoteWrapped(l)
		p.add(m)
	}
	return true
}

func (p *mountParser) close() {
	if m := p.open; m != nil && (m.Options != nil || m.Transports != nil) {
		p.add(m)
	}
	p.open, p.strangers = nil, 0
}

// add merges m with what is known of the same mount. Two readings of its counters give their changes.
func (p *mountParser) add(m *facts.Mount) {
	if r, ok := p.typed[m.MountPoint]; ok && nfstext.Fulfils(m, &r) {
		nfstext.SetRequest(m, &r)
	}
	known := p.find(m)
	if known != nil {
		addMountFlags(known, m)
		known.Layout = cmp.Or(m.Layout, known.Layout)
		known.Maker = cmp.Or(m.Maker, known.Maker)
	}
	switch {
	case known == nil && hasRoom(p.host, "mounts", len(p.host.Mounts)):
		if p.byPoint == nil {
			p.byPoint = map[string][]int{}
		}
		p.byPoint[m.MountPoint] = append(p.byPoint[m.MountPoint], len(p.host.Mounts))
		p.host.Mounts = append(p.host.Mounts, *m)
	case known == nil:
	case m.Transports != nil && (known.Transports == nil || m.Counters != nil || known.Counters == nil):
		if known.Age != nil && m.Age != nil {
			nfstext.NoteChanges(known, m)
		}
		known.Age, known.Counters, known.Transports = m.Age, m.Counters, m.Transports
		known.CounterChanges, known.ChangeSeconds = m.CounterChanges, m.ChangeSeconds
		known.LeaseExpired = m.LeaseExpired
	case m.Transports == nil && m.Address.IsValid():
		known.Address = m.Address
	}
}

// addMountFlags completes options from mountstats, which lack these, with those of a mount table.
func addMountFlags(known, m *facts.Mount) {
	for _, flag := range []string{"nosuid", "nodev", "noexec", "relatime"} {
		if _, set := m.Options[flag]; set && known.Options != nil {
			known.Options[flag] = ""
		}
	}
}

// find takes a mount with another transport, version or size for a new try at the same place.
func (p *mountParser) find(m *facts.Mount) *facts.Mount {
	if m.MountPoint == "" {
		return nil
	}
	for _, i := range p.byPoint[m.MountPoint] {
		known := &p.host.Mounts[i]
		if known.Server == m.Server && known.Protocol == m.Protocol && !addressesDiffer(known, m) &&
			(m.Options == nil || known.Version == m.Version && known.RSize == m.RSize) {
			return known
		}
	}
	return nil
}

// addressesDiffer tells two mounts on one mount point from two readings of one mount.
func addressesDiffer(a, b *facts.Mount) bool {
	return slices.ContainsFunc([]string{"addr", "mountaddr", "clientaddr"}, func(option string) bool {
		x, y := a.Options[option], b.Options[option]
		return x != "" && y != "" && x != y
	})
}

// Finish lets fstab speak for the mounts that no typed command made, wherever in the input it stood.
func (p *mountParser) Finish() {
	p.close()
	for i := range p.host.Client.Requests {
		r := &p.host.Client.Requests[i]
		if typed, ok := p.typed[r.MountPoint]; ok && typed.Source == r.Source {
			continue
		}
		for _, index := range p.byPoint[r.MountPoint] {
			if m := &p.host.Mounts[index]; m.Requested == nil && nfstext.Fulfils(m, r) {
				nfstext.SetRequest(m, r)
			}
		}
	}
}
