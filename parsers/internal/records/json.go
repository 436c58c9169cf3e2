package records

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
)

// deepest bounds the nesting of a document.
const deepest = 32

var errTooDeep = errors.New("the JSON is nested too deeply")

// startsJSON reports whether the JSON value that begins with this line has a record within text.
func startsJSON(line, text []byte) bool {
	line = bytes.TrimSpace(line)
	opening := bytes.TrimLeft(line, "[ ")
	if len(line) == 0 || len(opening) > 0 && opening[0] != '{' {
		return false
	}
	// The lines of journalctl -o json are left to the search for keywords, which decodes only a few of them.
	if line[0] == '{' && bytes.Contains(line, []byte(`"__CURSOR":`)) {
		return false
	}
	found := false
	// The text may end within the value.
	_ = walkText(string(text), &draft{}, func(r Record) { found = found || !r.Time.IsZero() || r.Host != "" })
	return found
}

// FromJSON returns the record in a line that is one JSON object.
func FromJSON(line string) (record Record, ok bool) {
	err := walkText(line, &draft{}, func(r Record) { record = r })
	return record, err == nil && (!record.Time.IsZero() || record.Host != "")
}

func walkText(text string, d *draft, use func(Record)) error {
	const smallBuffer = 512
	r := &lineReader{from: bufio.NewReaderSize(strings.NewReader(text), smallBuffer)}
	return newWalker(r, use).document(d)
}

// readJSON reads JSON values for as long as one follows another.
func readJSON(r *lineReader, use func(Record)) error {
	for {
		lastRead := 0
		w := newWalker(r, func(record Record) {
			lastRead = record.Line
			use(record)
		})
		err := w.document(&draft{})
		unused, _ := io.Copy(io.Discard, w.decoder.Buffered())
		rest := bytes.TrimLeft(r.piece[max(r.at-int(unused), 0):], ", \t\r\n")
		var syntax *json.SyntaxError
		if errors.As(err, &syntax) || errors.Is(err, errTooDeep) || errors.Is(err, io.ErrUnexpectedEOF) {
			if lastRead != r.number {
				rest = r.piece
			}
			use(Record{Line: r.number, Message: string(rest), Plain: true})
			return nil
		}
		if err != nil {
			return err
		}
		r.at = len(r.piece) - len(rest)
		if len(rest) == 0 && !bytes.HasPrefix(bytes.TrimSpace(r.ahead()), []byte{'{'}) {
			return nil
		}
	}
}

// walker finds the records in a JSON value of any size. A record is the value itself or an object in a list, with
// the objects inside it flattened to names such as host.name.
type walker struct {
	input   *lineReader
	decoder *json.Decoder
	use     func(Record)
	depth   int
}

func newWalker(input *lineReader, use func(Record)) *walker {
	w := &walker{input: input, decoder: json.NewDecoder(input), use: use}
	w.decoder.UseNumber()
	return w
}

func (w *walker) token() (json.Token, error) {
	w.input.inRecord = 0
	return w.decoder.Token()
}

func (w *walker) document(d *draft) error {
	first, err := w.token()
	if err != nil {
		return err
	}
	err = w.value(first, "", d)
	d.emit(w.use)
	return err
}

// value reads the value that begins with the token first into d.
func (w *walker) value(first json.Token, name string, d *draft) error {
	if w.depth == deepest {
		return errTooDeep
	}
	w.depth++
	defer func() { w.depth-- }()
	switch first {
	case json.Delim('{'):
		return w.object(name, d)
	case json.Delim('['):
		return w.list(name, d)
	}
	switch scalar := first.(type) {
	case string:
		d.set(meaningOf(name), scalar, w.input.number)
	case json.Number:
		if m := meaningOf(name); m.field != messageField {
			d.set(m, scalar.String(), w.input.number)
		}
	}
	return nil
}

func (w *walker) object(name string, d *draft) error {
	if name != "" {
		name += "."
	}
	for {
		token, err := w.token()
		key, isKey := token.(string)
		if err != nil || !isKey {
			return err
		}
		first, err := w.token()
		if err != nil {
			return err
		}
		if err := w.value(first, name+key, d); err != nil {
			return err
		}
	}
}

func (w *walker) list(name string, d *draft) error {
	// The journal writes a message with unprintable characters as a list of bytes.
	var message []byte
	for {
		first, err := w.token()
		if err != nil {
			return err
		}
		number, isNumber := first.(json.Number)
		switch {
		case first == json.Delim(']'):
			d.set(meaningOf(name), string(message), w.input.number)
			return nil
		case first == json.Delim('{'):
			inner := d.inherit()
			err = w.value(first, "", &inner)
			inner.emit(w.use)
		case first == json.Delim('[') && strings.HasSuffix(name, "values"):
			err = w.lokiEntry(d.inherit())
		case isNumber && name == "MESSAGE":
			if len(message) == MaxRecord {
				return ErrLongRecord
			}
			c, _ := strconv.ParseUint(number.String(), 10, 8)
			message = append(message, byte(c))
		default:
			err = w.value(first, name, d)
		}
		if err != nil {
			return err
		}
	}
}

// lokiEntry reads the rest of ["time", "line"].
func (w *walker) lokiEntry(d draft) error {
	defer d.emit(w.use)
	for name := "timestamp"; ; name = "line" {
		first, err := w.token()
		if err != nil || first == json.Delim(']') {
			return err
		}
		if err := w.value(first, name, &d); err != nil {
			return err
		}
	}
}

// inherit starts a record in a list with what its parent has said of them all. Its own fields replace those.
func (d *draft) inherit() draft {
	inner := draft{values: d.values}
	inner.values[messageField] = ""
	return inner
}
