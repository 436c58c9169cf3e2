package records

import (
	"bytes"
	"encoding/binary"
	"io"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

var (
	// verboseHeading starts an entry of journalctl -o verbose: the time, then the cursor.
	verboseHeading = lazy.Regexp(`^\S+ (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?) \S+ \[(s=[^\]]*)`)
	// journalField is NAME=value, or a name alone before a binary value.
	journalField = lazy.Regexp(`^(?: {0,4}[A-Z_][A-Z0-9_]*=|[A-Z_][A-Z0-9_]*\n)`)
)

func startsJournal(line []byte) bool {
	return bytes.HasPrefix(line, []byte("__CURSOR=")) ||
		bytes.Contains(line, []byte(" [s=")) && verboseHeading().Match(line)
}

// readJournal reads journalctl's verbose and export forms, up to a line that is part of neither.
func readJournal(r *lineReader, use func(Record)) error {
	var d draft
	defer func() { d.emit(use) }()
	inMessage := false
	for {
		next := r.ahead()
		starts := startsJournal(next)
		isField := journalField().Match(next)
		// The further lines of a value are indented. The journal's own remarks start with two dashes.
		continues := bytes.HasPrefix(next, []byte("     "))
		if !starts && !isField && !continues && len(bytes.TrimSpace(next)) > 0 &&
			!bytes.HasPrefix(next, []byte("-- ")) {
			return nil
		}
		if starts {
			d.emit(use)
			d, r.inRecord = draft{}, 0
		}
		line, err := r.line()
		if err != nil {
			return err
		}
		switch {
		case isField:
			number := r.number
			name, value, isText := strings.Cut(strings.TrimLeft(line, " "), "=")
			if !isText {
				value, err = readBinaryValue(r)
			}
			if err != nil {
				return err
			}
			d.set(meaningOf(name), value, number)
			inMessage = name == "MESSAGE"
		case starts:
			d.setHeading(line)
		case continues && inMessage:
			d.values[messageField] += "\n" + strings.TrimPrefix(line, strings.Repeat(" ", len("    MESSAGE=")))
		}
	}
}

// setHeading takes the time from the heading of a verbose entry, and the boot and the uptime from its cursor.
func (d *draft) setHeading(line string) {
	match := verboseHeading().FindStringSubmatch(line)
	if match == nil {
		return
	}
	d.values[timeField] = match[1]
	for part := range strings.SplitSeq(match[2], ";") {
		key, value, _ := strings.Cut(part, "=")
		micros, err := strconv.ParseInt(value, 16, 64)
		if key == "m" && err == nil {
			d.values[uptimeField] = strconv.FormatInt(micros, 10)
		}
		if key == "b" {
			d.values[bootField] = value
		}
	}
}

// readBinaryValue reads a length, that many bytes and a line end.
func readBinaryValue(r *lineReader) (string, error) {
	var length int64
	if err := binary.Read(r, binary.LittleEndian, &length); err != nil {
		return "", err
	}
	var value strings.Builder
	if _, err := io.CopyN(&value, r, length); err != nil {
		return "", err
	}
	_, err := r.line()
	return value.String(), err
}
