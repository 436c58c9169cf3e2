package diagnosis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
)

// Names holds what stands in for the placeholders of a text. A value is a string, a number, or a []string
// of several words. An empty string counts as missing.
//
//	{server}           the value, or SERVER if it is missing
//	{server|the host}  the value, or these words
//	{status:errno}     a number, with its meaning from that table of package codes
type Names map[string]any

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{([a-z_]+)(?::([a-z]+))?(\|[^{}]*)?\}`)
})

// Get returns a value as text, and "" if it is missing.
func (n Names) Get(name string) string { return strings.Join(n.words(name), " ") }

func (n Names) words(name string) []string {
	switch value := n[name].(type) {
	case nil:
		return nil
	case []string:
		return value
	default:
		if text := fmt.Sprint(value); text != "" {
			return []string{text}
		}
		return nil
	}
}

// Fill puts the values into a text for people.
func (n Names) Fill(text string) string {
	return n.fill(text, func(word string) string { return word })
}

// FillCommand puts the values into a command, each quoted for the shell.
func (n Names) FillCommand(command string) string { return n.fill(command, Shell) }

func (n Names) fill(text string, quote func(string) string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	return placeholder().ReplaceAllStringFunc(text, func(match string) string {
		parts := placeholder().FindStringSubmatch(match)
		name, tableKey, fallback := parts[1], parts[2], parts[3]
		words := slices.Clone(n.words(name))
		if len(words) == 0 {
			return cmp.Or(fallback, "|"+strings.ToUpper(name))[1:]
		}
		if table, found := tableCalled(tableKey); found {
			if entry, known := table.Parse(words[0]); known {
				return fmt.Sprintf("%s (%s: %s)", words[0], entry.Name, entry.Text)
			}
		}
		for i, word := range words {
			words[i] = quote(word)
		}
		return strings.Join(words, " ")
	})
}

func tableCalled(key string) (codes.Table, bool) {
	tables := codes.Tables()
	if i := slices.IndexFunc(tables, func(t codes.Table) bool { return t.Key == key }); i >= 0 {
		return tables[i], true
	}
	return codes.Table{}, false
}

// CheckPlaceholders reports a placeholder that no value can fill. It takes nil for names that are not
// known in advance.
func CheckPlaceholders(text string, names []string) error {
	for _, parts := range placeholder().FindAllStringSubmatch(text, -1) {
		match, name, tableKey, fallback := parts[0], parts[1], parts[2], parts[3]
		if _, found := tableCalled(tableKey); tableKey != "" && !found {
			return fmt.Errorf("%s: no table of numbers is called %q", match, tableKey)
		}
		if names != nil && fallback == "" && !slices.Contains(names, name) {
			return fmt.Errorf("%s: the pattern has no group of that name; write (?P<%s>...)", match, name)
		}
	}
	return nil
}
