// Package yamlfile reads the YAML files that people write, and reports each mistake with its line.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/text"
)

// mostListed bounds the mistakes that are spelled out, since finding each one's line takes time.
const mostListed = 20

// File is a file's text, and the mistakes found in it so far.
type File struct {
	Name     string
	Text     []byte
	mistakes []error
	// unlisted counts the mistakes past mostListed.
	unlisted int
}

// Decode fills what v points to. An unknown key and an empty file are mistakes, since they would
// silently check nothing.
func (f *File) Decode(v any) error {
	decoded, err := text.Decode(f.Text)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	f.Text = withoutPasteMarks(decoded)
	decoder := yaml.NewDecoder(bytes.NewReader(f.Text))
	decoder.KnownFields(true)
	err = decoder.Decode(v)
	if err != nil && !errors.Is(err, io.EOF) {
		return f.reword(err)
	}
	for {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF) && reflect.ValueOf(v).Elem().IsZero():
			return fmt.Errorf("%s:1: the file is empty, or holds only comments: it would check nothing", f.Name)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return f.reword(err)
		case next.Content[0].Tag != "!!null":
			return fmt.Errorf("%s:%d: a second document starts here; remove the ---", f.Name, next.Line)
		}
	}
}

// withoutPasteMarks undoes what copying from a wiki leaves, and keeps the line numbers.
func withoutPasteMarks(content []byte) []byte {
	content = bytes.ReplaceAll(content, []byte("\u00a0"), []byte(" "))
	if bytes.Contains(content, []byte("```")) {
		content = regexp.MustCompile("(?m)^```\\w*").ReplaceAll(content, nil)
	}
	return content
}

// Path leads to a value by keys (strings) and indexes (ints).
type Path []any

// Mistake records what is wrong with the value at path, or as much of the path as exists.
func (f *File) Mistake(path Path, format string, args ...any) {
	if len(f.mistakes) == mostListed {
		f.unlisted++
		return
	}
	f.mistakes = append(f.mistakes, fmt.Errorf("%s:%d: %s", f.Name, f.Line(path), fmt.Sprintf(format, args...)))
}

// Err returns the recorded mistakes, one to a line, or nil.
func (f *File) Err() error { return f.join(f.mistakes, f.unlisted) }

func (f *File) join(listed []error, unlisted int) error {
	if unlisted == 0 {
		return errors.Join(listed...)
	}
	return errors.Join(errors.Join(listed...), fmt.Errorf("%s: and %d more", f.Name, unlisted))
}

// Line parses the file again, which only a mistake or a quotation has to pay for.
func (f *File) Line(path Path) int {
	var document yaml.Node
	decoded, _ := text.Decode(f.Text) // what is no text has no lines
	if yaml.Unmarshal(withoutPasteMarks(decoded), &document) != nil || len(document.Content) == 0 {
		return 1
	}
	node := document.Content[0]
	line := node.Line
	for _, step := range path {
		start, value := child(node, step)
		if value == nil {
			break
		}
		line, node = start.Line, value
	}
	return line
}

func child(node *yaml.Node, step any) (start, value *yaml.Node) {
	if index, ok := step.(int); ok && node.Kind == yaml.SequenceNode && index >= 0 && index < len(node.Content) {
		return node.Content[index], node.Content[index]
	}
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value == step {
			return node.Content[i], node.Content[i+1]
		}
	}
	return nil, nil
}

// Invalid is the error for an UnmarshalYAML method to return.
func Invalid(node *yaml.Node, format string, args ...any) error {
	return &yaml.TypeError{Errors: []string{fmt.Sprintf("line %d: %s", node.Line, fmt.Sprintf(format, args...))}}
}

// rewordings replace the library's messages that speak of Go types or of its own scanner.
var rewordings = [][2]string{
	{`field (.+) not found in type .*`, `there is no key "$1"`},
	{`cannot unmarshal .* into \[\].*`, `a list is needed here, each entry starting with "- "`},
	{`cannot unmarshal !!seq into (?:\*?\w+\.\w+|map.*)$`, `keys and values are needed here, not a list`},
	{`cannot unmarshal !!(?:map|seq) into .*`, `one value is needed here; put text that contains ": " in quotes`},
	{`cannot unmarshal \S+ (.*) into (?:\*?\w+\.|map).*`, `keys and values are needed in place of $1`},
	{`cannot unmarshal !!str .(\d+). into u?int\d*`, `write $1 without quotes`},
	{`cannot unmarshal \S+ (.*) into u?int\d*`, `$1 is not a whole number`},
	{`cannot unmarshal \S+ (.*) into float\d*`, `$1 is not a number`},
	{`cannot unmarshal \S+ (.*) into bool`, `$1 is neither true nor false`},
	{`found character that cannot start any token`, `indent with spaces, not tabs, and quote a value that starts with a sign`},
	{`found a tab character that violates indentation`, `indent with spaces, not tabs`},
	{`did not find expected alphabetic or numeric character`, `quote a value that starts with * or &`},
}

func (f *File) reword(err error) error {
	messages := []string{strings.TrimPrefix(err.Error(), "yaml: ")}
	if typeError, ok := errors.AsType[*yaml.TypeError](err); ok {
		messages = typeError.Errors
	}
	var all []error
	for _, message := range messages[:min(len(messages), mostListed)] {
		if !strings.HasPrefix(message, "line ") {
			message = "line 1: " + message
		}
		for _, r := range rewordings {
			message = regexp.MustCompile(r[0]).ReplaceAllString(message, r[1])
		}
		all = append(all, fmt.Errorf("%s:%s", f.Name, strings.TrimPrefix(message, "line ")))
	}
	return f.join(all, len(messages)-len(all))
}
