package collect

import (
	"bytes"
	"errors"
)

// longestReport is far above the report of a host with a thousand mounts.
const longestReport = 64 << 20

var (
	errCutShort = errors.New("its report is cut short")
	errNoStart  = errors.New("its report lacks its beginning")
	errTooLong  = errors.New("its output is too long for a report, which may have 64 MiB")
)

// transcript picks JSON objects out of the lines that one host printed, among which may be a login
// banner, and the messages of ssh and of the program itself.
type transcript struct {
	// found gets each object, or as much of it as there was.
	found func(object []byte, broken error)

	object []byte
	depth  int
	// lines and indented describe the open object.
	lines    int
	indented bool
	// headless is set while lines come from the middle of an object, and tooLong while one is passed over.
	headless, tooLong bool
}

// take reports false for a line that is no part of any JSON.
func (t *transcript) take(line []byte) bool {
	text := bytes.TrimSpace(line)
	if len(text) == 0 {
		return true
	}
	indented := line[0] != text[0]
	// Where an object's lines are indented, a brace in the margin can only begin the next one.
	if !indented && text[0] == '{' {
		t.headless = false
		if t.depth > 0 && (t.indented || t.lines == 1) {
			t.end()
		}
	}
	switch {
	case t.depth > 0 && !continuesJSON(text):
		return false
	case t.depth > 0:
		t.lines++
		t.indented = t.indented || indented
	case t.headless:
		return continuesJSON(text)
	case indented && text[0] == '"' && bytes.Contains(text, []byte(`": `)):
		t.headless = true
		t.found(nil, errNoStart)
		return true
	}
	for first := true; len(text) > 0; first = false {
		if t.depth == 0 {
			// Objects may follow one another, or stand in a list.
			if text = bytes.TrimLeft(text, "[], \t"); len(text) > 0 && text[0] != '{' {
				return !first
			}
			t.lines, t.indented = 1, false
		}
		text = t.scan(text)
	}
	return true
}

// continuesJSON knows a line that could stand inside an object from a message that came between.
func continuesJSON(text []byte) bool {
	if text[0] == '"' {
		return true
	}
	rest := bytes.TrimLeft(text, "{}[], \t0123456789+-.eE")
	switch string(bytes.TrimRight(rest, "}], ")) {
	case "", "true", "false", "null":
		return true
	}
	return rest[0] == '"'
}

// scan adds text to the open object, and returns what follows the object's end. No string of JSON
// goes on to the next line.
func (t *transcript) scan(text []byte) (rest []byte) {
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{':
			t.depth++
		case c == '}':
			if t.depth--; t.depth == 0 {
				t.keep(text[:i+1])
				t.deliver(nil)
				return text[i+1:]
			}
		}
	}
	t.keep(text)
	return nil
}

func (t *transcript) keep(text []byte) {
	if t.tooLong = t.tooLong || len(t.object)+len(text) > longestReport; !t.tooLong {
		t.object = append(t.object, text...)
	}
}

func (t *transcript) deliver(broken error) {
	if t.tooLong {
		broken = errTooLong
	}
	t.found(t.object, broken)
	t.object, t.depth, t.tooLong = nil, 0, false
}

// end says that nothing more of the open object will come.
func (t *transcript) end() {
	if t.depth > 0 {
		t.deliver(errCutShort)
	}
}
