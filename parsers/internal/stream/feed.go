package stream

import (
	"math/bits"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

// feedBlock feeds the wanted lines, and those between them while a parser follows.
func (s *Stream) feedBlock(b *block, linesBefore int) {
	at, index := 0, 0
	followUpTo := func(limit int) {
		for ; s.following > 0 && at < limit; index++ {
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
	s.feed(s.parts.Text, woken)
}

// feed delivers s.parts as a prompt or as output.
func (s *Stream) feed(wrapped string, woken formatSet) {
	p := &s.parts
	if !p.Logged && p.Host == "" {
		if name, command, ok := s.cutPrompt(p.Text); ok {
			left := s.hosts.current
			h := s.hosts.enter(name)
			if left != h && left.parsers != nil {
				s.feedPrompt(left, "")
			}
			s.line.Wrapped = command + wrapped[len(p.Text):]
			s.feedPrompt(h, command)
			return
		}
	}
	if woken == 0 && s.following == 0 {
		return
	}
	h := s.hosts.of(p.Host)
	l := &s.line
	l.Text, l.Wrapped, l.Prompt = p.Text, wrapped, false
	s.deliver(h, woken|h.followers)
}

func (s *Stream) feedPrompt(h *host, command string) {
	l := &s.line
	l.Text, l.Prompt = command, true
	formats := formatSet(1)<<len(s.formats) - 1
	if command == "" { // It only ends things, and a cluster's hosts need few parsers each.
		l.Wrapped, formats = "", h.started
	}
	h.command = parse.NewCommand(command, parse.Quote(l.Input, l.Number, s.parts.Raw))
	s.hosts.noteCommand(h.command)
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
	return "", command, arguments == "" || len(command) < len(text) || strings.IndexByte("-|/0123456789", arguments[0]) >= 0 ||
		program == "echo" && strings.Contains(arguments, ">")
}
