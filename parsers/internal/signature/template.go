package signature

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
)

// placeholder matches {field}, {field:table} and {field|text for when it is missing}.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{([a-z_]+)(?::([a-z]+))?(\|[^{}]*)?\}`)
})

// Fill puts an event's fields into a title or a meaning.
func Fill(text string, fields map[string]string) string {
	return fill(text, fields, func(value string) string { return value })
}

// FillCommand is Fill for a step of a fix, which may be pasted into a shell.
func FillCommand(text string, fields map[string]string) string {
	return fill(text, fields, diagnosis.Shell)
}

func fill(text string, fields map[string]string, quote func(string) string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	return placeholder().ReplaceAllStringFunc(text, func(match string) string {
		parts := placeholder().FindStringSubmatch(match)
		field, table, fallback := parts[1], parts[2], parts[3]
		switch value := fields[field]; {
		case value == "":
			return cmp.Or(fallback, "|"+strings.ToUpper(field))[1:]
		case table != "":
			return decodeNumber(table, value, quote)
		default:
			return quote(value)
		}
	})
}

func tableCalled(key string) (codes.Table, bool) {
	tables := codes.Tables()
	if i := slices.IndexFunc(tables, func(t codes.Table) bool { return t.Key == key }); i >= 0 {
		return tables[i], true
	}
	return codes.Table{}, false
}

func decodeNumber(key, value string, quote func(string) string) string {
	table, _ := tableCalled(key)
	entry, known := table.Parse(value)
	if !known {
		return quote(value)
	}
	return fmt.Sprintf("%s (%s: %s)", value, entry.Name, entry.Text)
}

// checkTemplate takes nil for fields that are not known in advance.
func checkTemplate(text string, fields []string) error {
	for _, parts := range placeholder().FindAllStringSubmatch(text, -1) {
		if _, ok := tableCalled(parts[2]); parts[2] != "" && !ok {
			return fmt.Errorf("%s: no table of numbers is called %q", parts[0], parts[2])
		}
		if hasFallback := parts[3] != ""; fields != nil && !hasFallback && !slices.Contains(fields, parts[1]) {
			return fmt.Errorf("%s: the pattern has no group of that name; write (?P<%s>...)", parts[0], parts[1])
		}
	}
	return nil
}
