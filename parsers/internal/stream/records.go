package stream

import (
	"bufio"
	"io"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/text"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/records"
)

// recordSearch is how far into a text, and past the end of any records, the start of records is looked for.
const recordSearch = 64 << 10

// readInput feeds the records in an input, and the text around them.
func (s *Stream) readInput(input io.Reader) error {
	defer s.noteEnd()
	if s.buffered == nil {
		s.buffered = bufio.NewReaderSize(nil, recordSearch)
	}
	s.buffered.Reset(&errorKeeper{from: text.NewReader(input)})
	defer s.buffered.Reset(nil)
	lines := 0
	for {
		head, _ := s.buffered.Peek(recordSearch) // The next read meets the error again.
		offset, form := records.Find(head)
		if form == nil || text.Check(head[:offset]) != nil {
			return s.readBlocks(&holeSkipper{from: s.buffered}, lines)
		}
		lines = s.feedPaste(tidyPaste(head[:offset]), lines)
		_, err := s.buffered.Discard(offset)
		if err == nil {
			lines, err = form.Read(s.buffered, lines, s.feedRecord)
		}
		if err != nil {
			return err
		}
	}
}

func (s *Stream) feedRecord(r records.Record) {
	s.line.Number = r.Line
	for line := range strings.Lines(string(tidy([]byte(r.Message)))) {
		s.parts.SplitRecord(&r, strings.TrimRight(line, "\r\n"))
		s.hosts.edges.note(s.parts.Stamp)
		s.feedMessage()
	}
}

// errorKeeper repeats its reader's first error, which bufio reports only once.
type errorKeeper struct {
	from io.Reader
	err  error
}

func (r *errorKeeper) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.from.Read(p)
	}
	return n, r.err
}
