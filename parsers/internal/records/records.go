// Package records reads logs that are kept as fields and not as lines: the journal's verbose, export and JSON
// forms, and the JSON and CSV exports of log stores. It streams, in bounded memory.
package records

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"
)

// MaxRecord bounds a value of JSON, a row of CSV and an entry of the journal, in bytes.
const MaxRecord = 1 << 20

// ErrLongRecord refuses an input.
var ErrLongRecord = fmt.Errorf("a log record is longer than the limit of %d KiB", MaxRecord>>10)

// Record is one entry of a log. Any field but the message may be missing.
type Record struct {
	// Line is where the message stands in the input, counted from 1.
	Line int
	Time time.Time
	// Uptime is in microseconds, as the journal writes it.
	Uptime              string
	Host, Program, Boot string
	// Message may have several lines, and may be a whole line of syslog.
	Message string
	// Plain says that the message is a line among the records that was no record itself.
	Plain bool
}

// Form is one way of writing records down.
type Form struct {
	read func(*lineReader, func(Record)) error
}

// Find returns the offset of the first line of text at which records begin, and their form. It returns a nil
// form if there are none.
func Find(text []byte) (offset int, form *Form) {
	for line := range bytes.Lines(text) {
		switch {
		case startsJournal(line):
			return offset, &Form{readJournal}
		case startsJSON(line, text[offset:]):
			return offset, &Form{readJSON}
		case csvSeparator(line) != 0:
			return offset, &Form{readCSV}
		}
		offset += len(line)
	}
	return 0, nil
}

// Read passes on the records at the start of the input, and leaves the text after them unread. Records that
// are listed newest first are turned round. It returns linesBefore plus the lines that it has read.
func (f *Form) Read(input *bufio.Reader, linesBefore int, use func(Record)) (lines int, err error) {
	r := &lineReader{from: input, ended: linesBefore}
	ordered := &orderer{use: use}
	err = f.read(r, ordered.add)
	ordered.flush()
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return r.ended, err
}
