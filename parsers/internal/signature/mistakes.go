package signature

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// place is a record, or a message in it, by their indexes.
type place struct{ record, message int }

const noMessage = -1

// mistakes collects what is wrong in a file, each with its line.
type mistakes struct {
	name   string
	text   []byte
	errors []error
}

func (m *mistakes) add(at place, key, format string, args ...any) {
	m.errors = append(m.errors, fmt.Errorf("%s:%d: %s", m.name, m.line(at, key), fmt.Sprintf(format, args...)))
}

// line parses the file again, which only a file with a mistake has to pay for.
func (m *mistakes) line(at place, key string) int {
	var document yaml.Node
	if yaml.Unmarshal(m.text, &document) != nil || at.record >= len(document.Content[0].Content) {
		return 1
	}
	node := document.Content[0].Content[at.record]
	if _, messages := entry(node, "messages"); messages != nil && at.message >= 0 && at.message < len(messages.Content) {
		node = messages.Content[at.message]
	}
	if name, _ := entry(node, key); name != nil {
		return name.Line
	}
	return node.Line
}

func entry(mapping *yaml.Node, key string) (name, value *yaml.Node) {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

// yamlError rewrites the library's messages, which speak of Go types.
func yamlError(name string, err error) error {
	messages := []string{strings.TrimPrefix(err.Error(), "yaml: ")}
	if typeError, ok := errors.AsType[*yaml.TypeError](err); ok {
		messages = typeError.Errors
	}
	var all []error
	for _, message := range messages {
		if !strings.HasPrefix(message, "line ") {
			message = "line 1: " + message
		}
		for _, rewrite := range [][2]string{
			{`field (\S+) not found in type .*`, `there is no key "$1"`},
			{`cannot unmarshal .* into \[\]\*signature.Record`, `the file must be a list of records, each starting with "- code:"`},
			{`cannot unmarshal .* into \[\].*`, `a list is needed here`},
			{`cannot unmarshal !!(?:map|seq) into .*`, `one value is needed here; put text that contains ": " in quotes`},
			{`cannot unmarshal \S+ (.*) into (?:\*?signature\.|map).*`, `keys and values are needed in place of $1`},
			{`cannot unmarshal \S+ (.*) into (\w+)`, `$1 is no $2`},
		} {
			message = regexp.MustCompile(rewrite[0]).ReplaceAllString(message, rewrite[1])
		}
		all = append(all, fmt.Errorf("%s:%s", name, strings.TrimPrefix(message, "line ")))
	}
	return errors.Join(all...)
}
