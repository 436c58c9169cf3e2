package diagnosis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Shell makes a name from a log, a path or a peer safe as one word of a suggested command.
func Shell(word string) string {
	plain := func(r rune) bool {
		return r < unicode.MaxASCII &&
			(unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./:,@%+=", r))
	}
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !plain(r) }) {
		return word
	}
	// A line break inside quotes would let a partly pasted command run what follows it.
	word = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, word)
	return "'" + insideQuotes.Replace(word) + "'"
}

// A colon and two spaces announce the command of a step, so an empty pair of quotes parts them.
var insideQuotes = strings.NewReplacer("'", `'\''`, ":  ", ":''  ")

// insideWords keeps a name from a log or a peer, such as a switch's, from passing for the command of its step.
func insideWords(name string) string {
	for strings.Contains(name, ":  ") {
		name = strings.ReplaceAll(name, ":  ", ": ")
	}
	return name
}

// List joins items as a sentence would: "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// ShortList is [List] for what may be hundreds: "a, b, c and 97 more".
func ShortList(items []string) string {
	const most = 4
	if len(items) > most {
		items = append(slices.Clone(items[:most-1]), fmt.Sprint(len(items)-most+1, " more"))
	}
	return List(items)
}

// PCIeLinkWords writes "16 GT/s x8", and "" for a link that was not seen.
func PCIeLinkWords(link facts.PCIeLink) string {
	if link.Speed == 0 {
		return ""
	}
	return fmt.Sprintf("%g GT/s x%d", link.Speed, link.Width)
}

// FlowControlWords writes the settings that were seen: "PFC on priority 3; pause frames off". It takes nil.
func FlowControlWords(c *facts.FlowControl) string {
	if c == nil {
		return ""
	}
	var parts []string
	if c.PFC != nil {
		parts = append(parts, "PFC "+Priorities(*c.PFC))
	}
	if c.Pause != nil {
		parts = append(parts, "pause frames "+map[bool]string{true: "on", false: "off"}[*c.Pause])
	}
	if c.ECN != nil {
		parts = append(parts, "ECN "+Priorities(*c.ECN))
	}
	return strings.Join(parts, "; ")
}

// Priorities writes a mask of Ethernet priorities: "on priority 3, 4" or "off".
func Priorities(mask uint8) string {
	var on []string
	for priority := range 8 {
		if mask&(1<<priority) != 0 {
			on = append(on, strconv.Itoa(priority))
		}
	}
	if on == nil {
		return "off"
	}
	return "on priority " + strings.Join(on, ", ")
}
