package stream

import (
	"bytes"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

// edges are the stamps of an input's first and last line. Either may be the log's end, which seldom has a keyword.
type edges struct{ first, last prefix.Stamp }

func (e *edges) note(stamp prefix.Stamp) {
	if stamp == (prefix.Stamp{}) {
		return
	}
	if e.first == (prefix.Stamp{}) {
		e.first = stamp
	}
	e.last = stamp
}

// noteLines looks at a few lines at the start or at the end of a block.
func (e *edges) noteLines(text []byte) {
	var parts prefix.Parts
	for line := range bytes.Lines(text) {
		parts.Split(string(bytes.TrimRight(line, "\r\n")))
		e.note(parts.Stamp)
	}
}

func (e *edges) noteBlock(text []byte) {
	const few = 1024
	if e.first == (prefix.Stamp{}) {
		e.noteLines(text[:min(len(text), few)])
	}
	if len(text) > few {
		_, text, _ = bytes.Cut(text[len(text)-few:], []byte("\n"))
	}
	e.noteLines(text)
}

// extend moves the end of a host's log to that of this input, if that is later.
func (e *edges) extend(log *facts.Log) {
	if len(log.Events) == 0 {
		return
	}
	for _, at := range []facts.Moment{e.last.Moment(), e.first.Moment()} {
		later, _ := facts.Moment{Wall: at.Wall}.Sub(log.End)
		if later > 0 || log.End.IsZero() || log.End.Wall.IsZero() && !at.Wall.IsZero() {
			log.End = at
		}
	}
}

// noteEnd tells the hosts of this input where it ended.
func (s *Stream) noteEnd() {
	for _, h := range s.inInput {
		s.hosts.edges.extend(&h.facts.Log)
	}
}
