// Package stream feeds text to parsers. It reads in blocks, finds the parsers' keywords in whole
// blocks on all cores, and takes apart only the lines that some parser wants.
package stream

import (
	"bufio"
	"io"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/hostname"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/keyword"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

// formatSet has a bit for each format.
type formatSet uint64

// Stream holds the state of all hosts across inputs.
type Stream struct {
	formats  []parse.Format
	words    []string
	keywords *keyword.Set
	// wakes gives the format of each keyword.
	wakes    []formatSet
	commands map[string]bool

	hosts hostTable
	// following counts the hosts that have a parser inside a block.
	following int
	// inInput lists the hosts that this input has had a line for.
	inInput []*host

	buffered *bufio.Reader
	quotes   quotes

	line    parse.Line
	parts   prefix.Parts
	copies  strings.Builder
	scratch []byte
	matches []keyword.Match
}

// New takes at most 64 formats.
func New(formats []parse.Format) *Stream {
	s := &Stream{formats: formats, commands: map[string]bool{}}
	for i, format := range formats {
		for _, word := range format.Keywords {
			s.words, s.wakes = append(s.words, word), append(s.wakes, 1<<i)
		}
		for _, command := range format.Commands {
			s.commands[command] = true
		}
	}
	s.keywords = keyword.NewSet(s.words, nil)
	s.hosts.byName = map[string]*host{}
	return s
}

// Read parses one input. Lines that name no host belong to hostName, which may be empty. What was
// read before an error is kept.
func (s *Stream) Read(name, hostName string, r io.Reader) error {
	s.hosts.startInput(s.hosts.named(hostName), false)
	return s.read(name, r)
}

// ReadFile is Read for one of a user's files, whose path may say which host it is about.
func (s *Stream) ReadFile(path string, r io.Reader) error {
	name := hostname.InPath(path)
	s.hosts.startInput(s.hosts.ofFile(name), name != "")
	return s.read(path, r)
}

func (s *Stream) read(name string, r io.Reader) error {
	s.line = parse.Line{Input: name}
	err := s.readInput(r)
	s.endInput()
	switch {
	case err != nil:
		return err
	case s.hosts.overflowed:
		return ErrTooManyHosts
	case s.hosts.repeats > maxRepeats:
		return ErrTooManyRepeats
	}
	return nil
}

func (s *Stream) endInput() {
	s.parts = prefix.Parts{}
	for _, h := range s.inInput {
		s.endCommand(h)
		s.setFollowers(h, 0)
		h.inInput = false
	}
	s.inInput = s.inInput[:0]
}

// Finish ends the parsers and returns the hosts of which something is known.
func (s *Stream) Finish() []*facts.Host {
	var known []*facts.Host
	for _, h := range s.hosts.all {
		for _, parser := range h.parsers {
			if parser != nil {
				parser.Finish()
			}
		}
		parse.NoteFullLists(h.facts)
		if h.hasFacts() {
			known = append(known, h.facts)
		}
	}
	return known
}
