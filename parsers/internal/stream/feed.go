package stream

import (
	"math/bits"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/errnotext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

// feedBlock feeds the wanted lines, and those between them while a parser follows.
func (s *Stream) feedBlock(b *block, linesBefore int) {
	at, index := 0, 0
	followUpTo := func(limit int) {
		for ; (s.following > 0 || s.hosts.hadSections) && at < limit; index++ {
			end := lineEnd(b.text, at)
			s.feedBytes(b.text[at:end], linesBefore+index+1, 0)
			at = end + 1
		}
	}
	for _, w := range b.wanted {
		followUpTo(int(w.start))
		s.feedBytes(b.text[w.start:w.end], linesBefore+int(w.index)+1, w.formats)
		at, index = int(w.end)+1, int(w.index)+1
	}
	followUpTo(len(b.text))
}

func (s *Stream) feedBytes(line []byte, number int, woken formatSet) {
	// Lines are copied into small shared strings: few allocations, and a parser that keeps a word
	// does not keep a whole block alive.
	const shared = 4 << 10
	for len(line) > 0 && (line[len(line)-1] == '\r' || line[len(line)-1] == 0) {
		line = line[:len(line)-1]
	}
	for len(line) > 0 && line[0] == 0 {
		line = line[1:]
	}
	if s.copies.Cap()-s.copies.Len() < len(line) {
		s.copies.Reset()
		s.copies.Grow(max(shared, len(line)))
	}
	start := s.copies.Len()
	s.copies.Write(line)
	s.parts.Split(s.copies.String()[start:])
	if !s.parts.Logged {
		s.hosts.cutFanOutName(&s.parts)
	}
	s.line.Number = number
	if !s.feedStructure() {
		s.feed(s.parts.Text, woken)
	}
}

// feedStructure follows the headings of hosts, and reports whether s.parts was fed as the lines that it holds.
func (s *Stream) feedStructure() bool {
	if s.parts.Logged {
		s.hosts.lastLines = [2]string{}
		return false
	}
	s.noteSection(s.parts.Text)
	return s.feedEmbedded()
}

// feedMessage feeds s.parts where no search of a block has found its keywords.
func (s *Stream) feedMessage() {
	s.parts.Text = errnotext.English(s.parts.Text)
	s.feed(s.parts.Text, s.wokenBy(s.parts.Text))
}

// feed delivers s.parts as a prompt or as output.
func (s *Stream) feed(wrapped string, woken formatSet) {
	p := &s.parts
	if !p.Logged && p.Host == "" {
		if name, command, ok := s.cutPrompt(p.Text); ok {
			s.enterPrompt(name, command, wrapped[len(p.Text):])
			return
		}
	}
	s.quotes.offer(p, &s.line)
	if woken == 0 && s.following == 0 {
		return
	}
	hosts := s.hosts.sharing(p.Host)
	if hosts == nil {
		s.feedOutput(s.hosts.of(p.Host), wrapped, woken)
	}
	for _, h := range hosts {
		s.feedOutput(h, wrapped, woken)
	}
}

func (s *Stream) feedOutput(h *host, wrapped string, woken formatSet) {
	l := &s.line
	// The first line from each host of pdsh or clush stands for a prompt there.
	if by := s.hosts.fannedOutBy; by != nil && h.fannedOutBy != by && h != s.hosts.typedAt {
		h.fannedOutBy = by
		_, l.Wrapped = by.Remote()
		s.startCommand(h, parse.NewCommand(l.Wrapped, by.Source))
	}
	l.Text, l.Wrapped, l.Prompt = s.parts.Text, wrapped, false
	s.deliver(h, woken|h.followers)
}

// enterPrompt feeds a prompt to the host that runs its command. rest is what may be the command's wrapped rest.
func (s *Stream) enterPrompt(name, command, rest string) {
	t := &s.hosts
	left := t.current
	h := t.enter(name)
	c := s.newCommand(command)
	if target, remote := c.Remote(); prefix.IsHostName(target) {
		s.endCommand(h)
		h, c = t.named(target), s.newCommand(remote)
		if remote == "" {
			t.current = h // The following prompts are that host's.
		} else {
			t.visit(h)
		}
	}
	if left != h && left.parsers != nil {
		s.endCommand(left)
	}
	t.noteCommand(c)
	s.line.Wrapped = c.Text + rest
	s.startCommand(h, c)
}

func (s *Stream) newCommand(text string) *parse.Command {
	return parse.NewCommand(text, parse.Quote(s.line.Input, s.line.Number, s.parts.Raw))
}

// endCommand tells the host's parsers that the output of its last command has ended.
func (s *Stream) endCommand(h *host) { s.startCommand(h, s.newCommand("")) }

func (s *Stream) startCommand(h *host, c *parse.Command) {
	l := &s.line
	l.Text, l.Prompt = c.Text, true
	formats := formatSet(1)<<len(s.formats) - 1
	if c.Text == "" { // It only ends things, and a cluster's hosts need few parsers each.
		l.Wrapped, formats = "", h.started
	}
	h.command = c
	s.deliver(h, formats)
}

func (s *Stream) deliver(h *host, formats formatSet) {
	l, p := &s.line, &s.parts
	l.Raw, l.Indent, l.Program, l.Stamp, l.Command = p.Raw, p.Indent, p.Program, p.Stamp, h.command
	if !h.inInput {
		h.inInput, s.inInput = true, append(s.inInput, h)
		if h.parsers == nil {
			h.parsers = make([]parse.Parser, len(s.formats))
		}
	}
	var followers formatSet
	for ; formats != 0; formats &= formats - 1 {
		i := bits.TrailingZeros64(uint64(formats))
		if h.parsers[i] == nil {
			h.parsers[i] = s.formats[i].New(h.facts)
			h.started |= 1 << i
		}
		if h.parsers[i].Feed(l) {
			followers |= 1 << i
		}
	}
	s.setFollowers(h, followers)
}

func (s *Stream) setFollowers(h *host, followers formatSet) {
	if h.followers != 0 {
		s.following--
	}
	if h.followers = followers; followers != 0 {
		s.following++
	}
}

// cutPrompt also accepts the command line of a known program that was pasted without its prompt.
func (s *Stream) cutPrompt(text string) (host, command string, ok bool) {
	if host, command, ok = prefix.CutPrompt(text); ok {
		return host, command, true
	}
	command = strings.TrimLeft(text, "#$")
	program, arguments, _ := strings.Cut(strings.TrimPrefix(command, "sudo "), " ")
	if !s.commands[program[strings.LastIndexByte(program, '/')+1:]] {
		return "", "", false
	}
	// Prose goes on with a word: "ibstat shows that ...".
	arguments = strings.TrimSpace(arguments)
	if program == "rdma" && strings.Trim(arguments, "0123456789") == "" && arguments != "" {
		return "", "", false // a line of nfsd's portlist
	}
	return "", command, arguments == "" || len(command) < len(text) ||
		strings.IndexByte("-|/0123456789", arguments[0]) >= 0 ||
		program == "echo" && strings.Contains(arguments, ">")
}
