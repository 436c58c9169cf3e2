package nfs

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// serverParser reads portlist, threads, the exports and nfs.conf.
type serverParser struct {
	host *facts.Host
	// asked is the command whose output is being read, and answered says that it has printed something.
	asked    *parse.Command
	answered bool
	// listedBy is the command that the listeners came from, and exportedBy that of the exports.
	listedBy, exportedBy *parse.Command
	// inNfsd says that the lines belong to the [nfsd] section.
	inNfsd bool
	// path is an export whose clients are on the next line.
	path    string
	version string
}

func (p *serverParser) server() *facts.Server {
	if p.host.Server == nil {
		p.host.Server = &facts.Server{}
	}
	return p.host.Server
}

func (p *serverParser) Feed(l *parse.Line) bool {
	switch {
	case l.Prompt && p.inNfsd && strings.HasPrefix(l.Raw, "#") && !strings.Contains(l.Text, "/"):
		// A comment in the file only looks like a prompt.
	case l.Prompt:
		p.prompt(l)
	case l.Program != "":
		return false
	case l.Text != "":
		p.answered = true
		_ = p.config(l) || p.listener(l) || p.threads(l) || p.exports(l) || p.utilsVersion(l)
	}
	return p.inNfsd || p.path != "" || p.asked != nil
}

func reads(c *parse.Command, file string) bool {
	return (c.Program == "cat" || c.Program == "more" || c.Program == "less") && len(c.Args) == 1 &&
		strings.HasSuffix(c.Args[0], file)
}

func listsExports(c *parse.Command) bool {
	return !c.Piped && (reads(c, "/etab") ||
		c.Program == "exportfs" && (len(c.Args) == 0 || len(c.Args) == 1 && (c.Args[0] == "-v" || c.Args[0] == "-s")))
}

func (p *serverParser) prompt(l *parse.Line) {
	// Silence is an answer only when the next prompt shows that the paste did not just end there.
	if c := p.asked; c != nil && !p.answered && l.Raw != "" && !c.Piped {
		empty := c.Source
		empty.Text += " (no output)"
		if reads(c, "portlist") {
			p.server().Listeners, p.server().ListenerList = nil, &empty
		} else if listsExports(c) {
			p.server().Exports, p.server().ExportList = nil, &empty
		}
	}
	p.asked, p.answered, p.inNfsd, p.path = nil, false, false, ""
	switch c := l.Command; {
	case reads(c, "portlist"), reads(c, "nfsd/threads"), listsExports(c), reads(c, "/exports"):
		p.asked = c
	case p.host.Server != nil && changesListeners(c):
		p.host.Server.ListenerList, p.host.Server.Threads = nil, nil
	}
}

// changesListeners recognises the commands after which an earlier portlist is out of date.
func changesListeners(c *parse.Command) bool {
	return strings.Contains(c.Text, "portlist") && (strings.Contains(c.Text, ">") || strings.Contains(c.Text, "tee")) ||
		c.Program == "rpc.nfsd" || strings.Contains(c.Text, "start") && strings.Contains(c.Text, "nfs")
}

func (p *serverParser) listener(l *parse.Line) bool {
	text := l.Text
	protocol, rest, _ := strings.Cut(text, ":") // nfsdctl prints "rdma:[::]:20049".
	bound, err := netip.ParseAddrPort(rest)
	if err == nil {
		text = protocol + " " + strconv.Itoa(int(bound.Port()))
	}
	listener, ok := nfstext.PortlistLine(whole(text))
	if !ok {
		return false
	}
	s, c := p.server(), l.Command
	if p.listedBy != c {
		p.listedBy, s.Listeners, s.ListenerList, s.ListenAddresses = c, nil, nil, nil
	}
	if listener.Source = l.Source(); len(s.Listeners) >= mostKept {
		return true
	}
	s.Listeners = append(s.Listeners, listener)
	if listener.Protocol == "rdma" && bound.IsValid() {
		s.ListenAddresses = append(s.ListenAddresses, bound.Addr())
	}
	switch {
	case c.Piped || strings.HasSuffix(c.Program, "grep"):
	case s.ListenerList == nil:
		s.ListenerList = new(l.Source())
	default:
		*s.ListenerList = parse.Quote(l.Input, s.ListenerList.Line, s.ListenerList.Text+", "+l.Text)
	}
	return true
}

func (p *serverParser) threads(l *parse.Line) bool {
	n, err := strconv.Atoi(l.Text)
	if err != nil || n < 0 || !reads(l.Command, "nfsd/threads") {
		return false
	}
	p.server().Threads, p.server().ThreadsSource = &n, l.Source()
	return true
}

func (p *serverParser) exports(l *parse.Line) bool {
	text := strings.TrimSpace(p.path + " " + l.Text)
	expected := p.asked != nil && (listsExports(p.asked) || reads(p.asked, "/exports"))
	if l.Text[0] == '/' {
		text = l.Text
	}
	p.path = ""
	fields := strings.Fields(text)
	if text == "" || text[0] != '/' && text[0] != '"' {
		return false
	}
	// exportfs gives a long path a line of its own.
	if continued, ok := strings.CutSuffix(text, `\`); ok && len(text) < 1<<12 || len(fields) == 1 && expected {
		p.path = continued
		return true
	}
	spaced := nfstext.SpacedExports(whole(text))
	isSpaced := len(spaced) > 0 &&
		(expected || len(fields) == 3 && slices.ContainsFunc(spaced[0].Options, onlyExportsHave))
	if !isSpaced && !looksExported(fields[1:]) && (!expected || len(fields) != 2) {
		return false
	}
	s := p.server()
	for _, e := range spaced {
		e.Source = l.Source()
		if hasRoom(p.host, "exports", len(s.SpacedExports)) {
			s.SpacedExports = append(s.SpacedExports, e)
		}
	}
	inEffect := listsExports(l.Command) || strings.HasSuffix(l.Input, "/etab") || strings.Contains(l.Input, "exportfs")
	if inEffect && (p.exportedBy != l.Command || s.ExportList == nil) {
		p.exportedBy, s.Exports, s.ExportList = l.Command, nil, new(l.Source())
	}
	if !inEffect && s.ExportList != nil {
		return true
	}
	for _, e := range nfstext.ExportsLine(whole(text)) {
		if e.Source = l.Source(); hasRoom(p.host, "exports", len(s.Exports)) {
			s.Exports = append(s.Exports, e)
		}
	}
	return true
}

func onlyExportsHave(option string) bool {
	return strings.HasSuffix(option, "_squash") || strings.HasSuffix(option, "subtree_check") ||
		strings.HasPrefix(option, "fsid=")
}

// looksExported tells "client(rw,sync)" from the "on / type ext4 (rw)" of mount.
func looksExported(clients []string) bool {
	return !slices.Contains(clients, "type") &&
		slices.ContainsFunc(clients, func(c string) bool {
			return strings.Index(c, "(") > 0 && strings.HasSuffix(c, ")")
		})
}

func (p *serverParser) config(l *parse.Line) bool {
	if section, ok := nfstext.ConfSection(l.Text); ok && strings.HasSuffix(l.Text, "]") {
		p.inNfsd = section == "nfsd"
		return true
	}
	if p.inNfsd && (l.Text[0] == '#' || l.Text[0] == ';') {
		return true
	}
	key, value, ok := nfstext.ConfSetting(l.Text)
	grepped := strings.HasPrefix(key, "rdma") && strings.HasSuffix(l.Command.Program, "grep") &&
		strings.Contains(l.Command.Text, "nfs.conf")
	if p.inNfsd = p.inNfsd && ok; !p.inNfsd && !grepped {
		return false
	}
	// Every client has the file too, so in a copy of a whole host it does not make a server.
	if p.host.Server == nil && strings.HasSuffix(l.Input, "nfs.conf") && strings.Contains(l.Input, "etc/") {
		return true
	}
	s := p.server()
	if s.Config == nil {
		s.Config = map[string]facts.Setting{}
	}
	if len(s.Config) < mostKept {
		s.Config[key] = facts.Setting{Value: value, Source: l.Source()}
	}
	return true
}

// utilsVersion reads the package's line of rpm -q or dpkg -l.
func (p *serverParser) utilsVersion(l *parse.Line) bool {
	version, ok := strings.CutPrefix(l.Text, "nfs-utils-")
	if f := strings.Fields(l.Text); !ok && len(f) > 2 && f[0] == "ii" && f[1] == "nfs-kernel-server" {
		version, ok = f[2], true
	}
	if version = nfstext.UtilsVersion(version); ok && version != "" && version[0] >= '0' && version[0] <= '9' {
		p.version = version
	}
	return ok
}

func (p *serverParser) Finish() {
	if s := p.host.Server; s != nil && s.UtilsVersion == "" {
		s.UtilsVersion = p.version
	}
}
